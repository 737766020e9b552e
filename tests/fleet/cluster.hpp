#pragma once

#include "base/error.hpp"
#include "end_to_end/forked.hpp"
#include "support/sandbox.hpp"

#include <netinet/in.h>
#include <pwd.h>
#include <sys/socket.h>

#include <deque>

namespace primtune::testing {

// A Slurm of one node, from the files that scripts/unpack-slurm left in the build. It listens on loopback, has a munge
// and a key of its own, and keeps all else in a temporary directory.
class Cluster {
public:
  static fs::path root() { return build_path("slurm/usr"); }

  Cluster() {
    // munged wants a socket that all can reach.
    fs::permissions(directory_.path(), fs::perms::group_exec | fs::perms::others_exec, fs::perm_options::add);
    for (const auto& entry : fs::directory_iterator(root() / "lib")) {
      if (fs::exists(entry.path() / "slurm-wlm")) {
        libraries_ = entry.path();
      }
    }
    // Debian makes these names when it installs the packages.
    fs::create_directory(file("bin"));
    for (const std::string name : {"slurmctld", "slurmd", "slurmstepd"}) {
      const fs::path plain = root() / "sbin" / name;
      fs::create_symlink(fs::exists(plain.string() + "-wlm") ? plain.string() + "-wlm" : plain.string(),
                         file("bin") + "/" + name);
    }
    run_program(environment() + Strings{"mungekey", "--create", "--keyfile", file("key")});
    start({"munged", "--foreground", "--force", "--key-file", file("key"), "--socket", file("munge"), "--pid-file",
           file("munge.pid"), "--seed-file", file("seed"), "--origin", "127.0.0.1"});
    await("munged", [&] { return fs::exists(file("munge")); });
    write_file(file("slurm.conf"), configuration());
    start({"slurmctld", "-D"});
    await("slurmctld", [&] { return ask({"scontrol", "ping"}).find("is UP") != std::string::npos; });
    start({"slurmd", "-D", "-N", "node", "-d", file("bin/slurmstepd")});
    await("slurmd", [&] { return ask({"sinfo", "--noheader", "--format=%T"}) == "idle"; });
  }
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;

  // Jobs are not the daemons' children, and would outlive them.
  ~Cluster() {
    static_cast<void>(ask({"scancel", "--partition=all"}));
    EXPECT_TRUE(drains()) << logs();
  }

  // The start of a command that is to use this cluster.
  [[nodiscard]] Strings environment() const {
    return {"env", "SLURM_CONF=" + file("slurm.conf"),
            fmt::format("LD_LIBRARY_PATH={0}:{0}/slurm-wlm", libraries_.string()),
            fmt::format("PATH={0}:{1}/bin:{1}/sbin:{2}", file("bin"), root().string(),
                        environment_variable("PATH").value_or(""))};
  }

  [[nodiscard]] std::string ask(const Strings& command) const {
    return trim(run_program(environment() + command).output);
  }

  // It pauses first, so that waiting for jobs does not take their core.
  [[nodiscard]] bool is_idle() const {
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    return ask({"squeue", "--noheader"}).empty();
  }

  [[nodiscard]] bool drains() const {
    return eventually([&] { return is_idle(); });
  }

  [[nodiscard]] std::string logs() const {
    std::string all;
    for (const std::string name : {"munged", "slurmctld", "slurmd"}) {
      all += read_file_if_present(file(name + ".log")).value_or("");
    }
    return all;
  }

private:
  [[nodiscard]] std::string file(const std::string& name) const { return directory_.path() / name; }

  // A port that stays ours: the daemon may share it, as both set SO_REUSEADDR and only it listens.
  int reserve_port() {
    const int socket_id = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    ports_.emplace_back(socket_id);
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof(address);
    const int on = 1;
    if (bind(socket_id, reinterpret_cast<sockaddr*>(&address), size) != 0 ||
        getsockname(socket_id, reinterpret_cast<sockaddr*>(&address), &size) != 0 ||
        setsockopt(socket_id, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on)) != 0) {
      throw failure("cannot find a free port: {}", last_system_error());
    }
    return ntohs(address.sin_port);
  }

  std::string configuration() {
    return fill_template(read_file(source_path("tests/fleet/slurm.conf.in")),
                         {{"DIRECTORY", directory_.path()},
                          {"PLUGINS", libraries_ / "slurm-wlm"},
                          {"USER", getpwuid(getuid())->pw_name},
                          {"CONTROLLER_PORT", std::to_string(reserve_port())},
                          {"NODE_PORT", std::to_string(reserve_port())}});
  }

  void start(const Strings& daemon) {
    Strings command = Strings{"sh", "-c", R"(exec "$@" >"$0" 2>&1)", file(daemon.front() + ".log")} + environment() +
                      Strings{"LD_PRELOAD=" + build_path("tests/stand_ins/lib/liblocalhost.so").string()} + daemon;
    std::vector<char*> words(command.size() + 1);
    std::ranges::transform(command, words.begin(), [](std::string& word) { return word.data(); });
    daemons_.emplace_back([&] {
      execvp(words[0], words.data());
      throw failure("cannot start {}", daemon.front());
    });
  }

  void await(const std::string& daemon, const std::function<bool()>& is_ready) {
    if (!eventually([&] { return daemons_.back().has_ended() || is_ready(); }) || daemons_.back().has_ended()) {
      throw failure("{} did not start:\n{}", daemon, logs());
    }
  }

  TemporaryDirectory directory_;
  fs::path libraries_;
  std::deque<Descriptor> ports_;
  std::deque<Forked> daemons_;
};

} // namespace primtune::testing
