#include "record/injected/link.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>

namespace primtune::injected {
namespace {

std::string text_of(const nlohmann::json& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

void replace_whole(const std::string& path, std::string_view contents) {
  const std::string aside = path + ".new";
  std::FILE* file = std::fopen(aside.c_str(), "wbe");
  if (file == nullptr) {
    return;
  }
  const bool is_written = std::fwrite(contents.data(), 1, contents.size(), file) == contents.size();
  if (std::fclose(file) == 0 && is_written) {
    std::rename(aside.c_str(), path.c_str());
  }
}

std::string put_question(int socket, std::string_view question) {
  while (!question.empty()) {
    const ssize_t sent = TEMP_FAILURE_RETRY(send(socket, question.data(), question.size(), MSG_NOSIGNAL));
    if (sent < 0) {
      return "";
    }
    question.remove_prefix(static_cast<std::size_t>(sent));
  }
  shutdown(socket, SHUT_WR);
  std::string answer;
  std::array<char, 1024> piece{};
  for (ssize_t size = 0; (size = TEMP_FAILURE_RETRY(read(socket, piece.data(), piece.size()))) > 0;) {
    answer.append(piece.data(), static_cast<std::size_t>(size));
  }
  return answer;
}

} // namespace

// A process's number is not enough for a name, since numbers are used again.
Link::Link(std::string directory)
    : directory_(std::move(directory)), stem_(directory_ + "/" + std::to_string(getpid()) + "-XXXXXX") {
  if (const int reserved = mkostemp(stem_.data(), O_CLOEXEC); reserved >= 0) {
    close(reserved);
  }
}

std::string Link::ask(const nlohmann::json& question) const {
  const int directory = open(directory_.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC);
  const int line = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  std::string answer;
  if (directory >= 0 && line >= 0) {
    const timeval patience{.tv_sec = 10};
    setsockopt(line, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    setsockopt(line, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    sockaddr_un address{.sun_family = AF_UNIX};
    socket_path(directory).copy(address.sun_path, sizeof address.sun_path - 1);
    if (TEMP_FAILURE_RETRY(connect(line, reinterpret_cast<const sockaddr*>(&address), sizeof address)) == 0) {
      answer = put_question(line, text_of(question));
    }
  }
  for (const int each : {directory, line}) {
    if (each >= 0) {
      close(each);
    }
  }
  return answer;
}

WatchPlan Link::ask_for_plan(std::string_view kernel, const std::vector<std::size_t>& parameter_bytes) const {
  const nlohmann::json answer =
      nlohmann::json::parse(ask({{"kernel", kernel}, {"parameter_bytes", parameter_bytes}}), nullptr, false);
  return answer.is_object() ? answer.get<WatchPlan>() : WatchPlan{};
}

void Link::give_up(const std::string& reason) const { static_cast<void>(ask({{"gives_up", reason}})); }

void Link::write_report(const nlohmann::json& report) const { replace_whole(stem_ + ".json", text_of(report)); }

void Link::write_keys(std::size_t kernel, std::string_view keys) const {
  replace_whole(stem_ + "." + std::to_string(kernel) + ".keys", keys);
}

} // namespace primtune::injected
