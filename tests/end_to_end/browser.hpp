// Headless Chromium, driven over its DevTools pipe.
#pragma once

#include "base/error.hpp"
#include "base/process.hpp"
#include "model/json.hpp"

#include <sys/socket.h>

#include <array>

namespace primtune::testing {

class Browser {
public:
  using Json = nlohmann::json;

  // It keeps its profile and its log in `home`.
  explicit Browser(const fs::path& home)
      : log_(home / "browser.log"), process_(command(home), Process::Link::descriptor_3) {
    const Json target = call("Target.createTarget", {{"url", "about:blank"}});
    session_ = call("Target.attachToTarget", {{"targetId", target.at("targetId")}, {"flatten", true}}).at("sessionId");
    for (const char* domain : {"Page", "Runtime", "Log", "Network"}) {
      call(std::string(domain) + ".enable");
    }
  }

  Json call(const std::string& method, const Json& parameters = Json::object()) {
    Json request{{"id", ++last_id_}, {"method", method}, {"params", parameters}};
    if (!session_.empty()) {
      request["sessionId"] = session_;
    }
    const std::string text = dump(request) + '\0';
    if (send(process_.socket(), text.data(), text.size(), MSG_NOSIGNAL) != std::ssize(text)) {
      throw failure("Chromium has gone: {}", read_file(log_));
    }
    Json reply = receive();
    while (reply.value("id", 0) != last_id_) {
      reply = receive();
    }
    if (reply.contains("error")) {
      throw failure("{}: {}", method, dump(reply));
    }
    return reply.at("result");
  }

  void open(const fs::path& file) {
    requests_.clear();
    complaints_.clear();
    has_loaded_ = false;
    call("Page.navigate", {{"url", "file://" + file.string()}});
    while (!has_loaded_) {
      receive();
    }
  }

  void set_window(int width, const std::string& colour_scheme) {
    call("Emulation.setDeviceMetricsOverride",
         {{"width", width}, {"height", 900}, {"deviceScaleFactor", 1}, {"mobile", false}});
    const Json feature{{"name", "prefers-color-scheme"}, {"value", colour_scheme}};
    call("Emulation.setEmulatedMedia", {{"features", Json::array({feature})}});
  }

  Json evaluate(const std::string& script) {
    const Json reply = call("Runtime.evaluate", {{"expression", script}, {"returnByValue", true}});
    if (reply.contains("exceptionDetails")) {
      throw failure("{}: {}", first_lines(script, 1), dump(reply));
    }
    return reply.at("result").value("value", Json());
  }

  // Since open(): every URL that was asked for, and all that reached the console.
  [[nodiscard]] const Strings& requests() const { return requests_; }
  [[nodiscard]] const Strings& complaints() const { return complaints_; }

private:
  // Chromium reads descriptor 3 and writes to 4. Its sandbox does not start as root or in most containers, and with no
  // host names it cannot call home.
  static Strings command(const fs::path& home) {
    for (const char* name : {"chromium", "chromium-browser", "google-chrome"}) {
      if (const auto program = find_on_path(name)) {
        return {"sh",
                "-c",
                R"(HOME=$0 TMPDIR=$0 exec "$@" 4>&3 >"$0/browser.log" 2>&1)",
                home,
                *program,
                "--headless",
                "--no-sandbox",
                "--disable-gpu",
                "--disable-dev-shm-usage",
                "--disable-background-networking",
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--remote-debugging-pipe",
                "--user-data-dir=" + (home / "profile").string()};
      }
    }
    throw missing("there is no Chromium on the PATH; scripts/test installs it");
  }

  Json receive() {
    while (unread_.find('\0') == std::string::npos) {
      std::array<char, 65536> buffer{};
      const bool has_answered = wait_readable(process_.socket(), Clock::now() + std::chrono::minutes(2));
      const ssize_t count = has_answered ? recv(process_.socket(), buffer.data(), buffer.size(), 0) : 0;
      if (count <= 0) {
        throw failure("Chromium does not answer: {}", read_file(log_));
      }
      unread_.append(buffer.data(), static_cast<std::size_t>(count));
    }
    const std::size_t end = unread_.find('\0');
    Json message = Json::parse(unread_.substr(0, end));
    unread_.erase(0, end + 1);
    note(message.value("method", ""), message);
    return message;
  }

  void note(const std::string& event, const Json& message) {
    if (event == "Page.loadEventFired") {
      has_loaded_ = true;
    } else if (event == "Network.requestWillBeSent") {
      requests_.push_back(message.at("params").at("request").at("url"));
    } else if (event == "Log.entryAdded" || event == "Runtime.exceptionThrown" || event == "Runtime.consoleAPICalled") {
      complaints_.push_back(dump(message.at("params")));
    }
  }

  fs::path log_;
  Process process_;
  std::string session_;
  std::string unread_;
  int last_id_ = 0;
  bool has_loaded_ = false;
  Strings requests_;
  Strings complaints_;
};

} // namespace primtune::testing
