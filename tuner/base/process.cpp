#include "base/process.hpp"

#include "base/stop.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>

namespace primtune {
namespace {

bool wait_for_event(pollfd watched, Clock::time_point deadline) {
  constexpr int stop_check_ms = 50;
  // The last look comes after the deadline, which may have passed while this process was suspended.
  for (bool is_late = false; !is_late;) {
    is_late = Clock::now() >= deadline;
    throw_if_stopping();
    if (poll(&watched, 1, is_late ? 0 : stop_check_ms) > 0) {
      return true;
    }
  }
  return false;
}

} // namespace

Process::Process(const Strings& command, Link link) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw missing("cannot start {}: {}", command.front(), last_system_error());
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (link == Link::output) {
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
  } else {
    posix_spawn_file_actions_adddup2(&actions, ends[1], 3);
    // Whatever a library prints in the child must not end up among the results.
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  }
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);

  // A worker's own group keeps Ctrl-C from reaching it, where its death would be taken for a variant's crash.
  // Other programs stay in the group of whoever starts them, and so end with a worker that is killed.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, link == Link::output ? 0 : POSIX_SPAWN_SETPGROUP);

  Strings words = command;
  std::vector<char*> arguments;
  for (std::string& word : words) {
    arguments.push_back(word.data());
  }
  arguments.push_back(nullptr);
  const int error = posix_spawnp(&id_, arguments[0], &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (error != 0) {
    close(ends[0]);
    throw missing("cannot start {}: {}", command.front(), std::generic_category().message(error));
  }
  socket_ = ends[0];
}

Process::~Process() {
  if (id_ > 0) {
    kill(-id_, SIGKILL);
    kill(id_, SIGKILL);
    wait();
  }
  close(socket_);
}

int Process::wait() {
  // Until it is reaped, its id cannot come to name another group.
  siginfo_t ended{};
  if (waitid(P_PID, static_cast<id_t>(id_), &ended, WEXITED | WNOWAIT) == 0) {
    kill(-id_, SIGKILL);
  }
  int status = 0;
  while (waitpid(id_, &status, 0) < 0 && errno == EINTR) {
  }
  id_ = -1;
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

bool was_ended_from_outside(int status) {
  return std::ranges::count(std::array{SIGKILL, SIGTERM, SIGINT, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ},
                            status - 128) != 0;
}

bool wait_readable(int socket, Clock::time_point deadline) { return wait_for_event({socket, POLLIN, 0}, deadline); }

bool wait_writable(int socket, Clock::time_point deadline) { return wait_for_event({socket, POLLOUT, 0}, deadline); }

Finished run_program(const Strings& command) {
  Process process(command, Process::Link::output);
  Finished finished;
  std::array<char, 65536> buffer{};
  while (wait_readable(process.socket(), Clock::time_point::max())) {
    const ssize_t size = read(process.socket(), buffer.data(), buffer.size());
    if (size <= 0) {
      break;
    }
    finished.output.append(buffer.data(), static_cast<std::size_t>(size));
  }
  finished.status = process.wait();
  return finished;
}

std::optional<fs::path> find_on_path(const std::string& name) {
  for (const std::string& directory : split(environment_variable("PATH").value_or(""), ':')) {
    fs::path candidate = fs::path(directory) / name;
    if (!directory.empty() && access(candidate.c_str(), X_OK) == 0) {
      return candidate;
    }
  }
  return std::nullopt;
}

std::optional<std::string> environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? std::optional<std::string>(value) : std::nullopt;
}

} // namespace primtune
