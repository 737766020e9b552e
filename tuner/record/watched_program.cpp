#include "record/watched_program.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

namespace primtune {
namespace {

// While it exists, signals queue up to be read, so that none ends this process before the program.
class HeldSignals : NotCopied {
public:
  HeldSignals() : queue_(hold(before_)) {}
  ~HeldSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

  [[nodiscard]] int queue() const { return queue_.get(); }
  [[nodiscard]] const sigset_t& before() const { return before_; }

private:
  static int hold(sigset_t& before) {
    sigset_t held;
    sigemptyset(&held);
    for (const int each : {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2}) {
      // One that is ignored, as under nohup, stays so. Ignoring SIGCHLD would lose the program's status.
      if (struct sigaction action{};
          each == SIGCHLD || (sigaction(each, nullptr, &action) == 0 && action.sa_handler != SIG_IGN)) {
        sigaddset(&held, each);
      }
    }
    signal(SIGCHLD, SIG_DFL);
    pthread_sigmask(SIG_BLOCK, &held, &before);
    return signalfd(-1, &held, SFD_CLOEXEC | SFD_NONBLOCK);
  }

  sigset_t before_{};
  Descriptor queue_;
};

void listen_in(const fs::path& directory, const Descriptor& socket) {
  const Descriptor opened(open(directory.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  sockaddr_un address{.sun_family = AF_UNIX};
  injected::socket_path(opened.get()).copy(address.sun_path, sizeof address.sun_path - 1);
  if (socket.get() < 0 || bind(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
      listen(socket.get(), SOMAXCONN) != 0) {
    throw missing("cannot make a socket in {}: {}. Set TMPDIR to a local directory.", directory.string(),
                  last_system_error());
  }
}

void answer_one(const Descriptor& socket, const std::function<std::string(const std::string&)>& answer) {
  constexpr std::size_t longest_question = 1 << 20;
  const Descriptor line(accept4(socket.get(), nullptr, nullptr, SOCK_CLOEXEC));
  // A process may be stopped in the middle of its question.
  const timeval patience{.tv_sec = 2};
  setsockopt(line.get(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  std::string question;
  std::array<char, 4096> piece{};
  ssize_t size = 0;
  while (question.size() < longest_question && (size = read(line.get(), piece.data(), piece.size())) > 0) {
    question.append(piece.data(), static_cast<std::size_t>(size));
  }
  if (size == 0) {
    const std::string reply = answer(question);
    send(line.get(), reply.data(), reply.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
  }
}

std::vector<char*> null_terminated(Strings& words) {
  std::vector<char*> pointers = mapped(words, [](std::string& word) { return word.data(); });
  pointers.push_back(nullptr);
  return pointers;
}

pid_t start_watched(Strings command, const Environment& added, const sigset_t& mask) {
  Strings variables = mapped(added, [](const auto& variable) { return variable.first + "=" + variable.second; });
  for (char** each = environ; *each != nullptr; ++each) {
    if (!added.contains(std::string(*each, std::strcspn(*each, "=")))) {
      variables.emplace_back(*each);
    }
  }
  // primtune ignores this one, and the program would inherit that.
  sigset_t restored;
  sigemptyset(&restored);
  sigaddset(&restored, SIGXFSZ);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &mask);
  posix_spawnattr_setsigdefault(&attributes, &restored);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  pid_t id = 0;
  const int error = posix_spawnp(&id, command.front().c_str(), nullptr, &attributes, null_terminated(command).data(),
                                 null_terminated(variables).data());
  posix_spawnattr_destroy(&attributes);
  if (error != 0) {
    const bool is_a_line = error == ENOENT && command.front().find_first_of(" =") != std::string::npos;
    throw bad_input("cannot run '{}': {}{}", printable(command.front()), std::generic_category().message(error),
                    is_a_line ? ". No shell reads it: give each word by itself, and set variables with env." : "");
  }
  return id;
}

// Returns whether any of them asks for a stop.
bool pass_on_signals(const HeldSignals& signals, pid_t program) {
  bool asks_for_a_stop = false;
  for (signalfd_siginfo got{}; read(signals.queue(), &got, sizeof got) > 0;) {
    const auto number = static_cast<int>(got.ssi_signo);
    // A key at the terminal signals the program too, and a second signal might cut its clean-up short.
    const bool is_from_a_key = got.ssi_code == SI_KERNEL && number != SIGHUP;
    if (number != SIGCHLD && !is_from_a_key) {
      kill(program, number);
    }
    asks_for_a_stop = asks_for_a_stop || (number != SIGCHLD && number != SIGUSR1 && number != SIGUSR2);
  }
  return asks_for_a_stop;
}

} // namespace

std::string ProgramEnd::failure() const {
  if (signal != 0) {
    return fmt::format("was ended by signal {} ({})", signal, strsignal(signal));
  }
  return status == 0 ? "" : fmt::format("exited with status {}", status);
}

ProgramEnd run_watched(const Strings& command, const Environment& added, const fs::path& directory,
                       const std::function<std::string(const std::string&)>& answer) {
  const Descriptor socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  listen_in(directory, socket);
  const HeldSignals signals;
  if (signals.queue() < 0) {
    throw missing("cannot watch for signals: {}", last_system_error());
  }
  const pid_t program = start_watched(command, added, signals.before());
  bool was_signalled = false;
  int status = 0;
  while (waitpid(program, &status, WNOHANG) == 0) {
    std::array<pollfd, 2> watched{{{signals.queue(), POLLIN, 0}, {socket.get(), POLLIN, 0}}};
    poll(watched.data(), watched.size(), -1);
    was_signalled = pass_on_signals(signals, program) || was_signalled;
    if (watched.back().revents != 0) {
      answer_one(socket, answer);
    }
  }
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 0, WIFSIGNALED(status) ? WTERMSIG(status) : 0, was_signalled};
}

} // namespace primtune
