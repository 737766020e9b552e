#pragma once

#include "base/files/files.hpp"
#include "base/text.hpp"

#include <sys/types.h>

#include <chrono>

namespace primtune {

using Seconds = std::chrono::duration<double>;
using Clock = std::chrono::steady_clock;

// A child process, joined to this one by a socket. No shell is involved.
class Process : NotCopied {
public:
  // Where the child finds the socket: a program writes its output to it, and a worker talks on descriptor 3.
  enum class Link { output, descriptor_3 };

  Process(const Strings& command, Link link);
  ~Process();

  [[nodiscard]] int socket() const { return socket_; }

  // The exit status, or 128 plus the signal that ended it. What a worker started ends with it.
  int wait();

private:
  pid_t id_ = -1;
  int socket_ = -1;
};

// Whether a status from wait() means a signal that only another process or the system sends, and never a bug.
bool was_ended_from_outside(int status);

// Waits until `socket` has data or is closed. False if the deadline passes first.
bool wait_readable(int socket, Clock::time_point deadline);
bool wait_writable(int socket, Clock::time_point deadline);

struct Finished {
  int status = 0;
  std::string output; // standard output and standard error together
};

Finished run_program(const Strings& command);

std::optional<fs::path> find_on_path(const std::string& name);
std::optional<std::string> environment_variable(const char* name);

} // namespace primtune
