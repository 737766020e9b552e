// A short name can make a demangler print gigabytes, backtrack for years or overflow its stack. libiberty's only guard
// is to refuse all names over 1 KiB, which real kernels exceed. So it runs unguarded, in a process of its own.
#include "inspect/demangle.hpp"

#include "base/files/files.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

#define HAVE_DECL_BASENAME 1 // or libiberty declares it again, differently
#include <libiberty/demangle.h>

namespace primtune {
namespace {

constexpr suseconds_t most_microseconds = 100'000; // of processor time; a real name takes under a hundredth of that

void write_piece(const char* text, std::size_t size, void* descriptor) {
  // A piece is at most 256 bytes, which a pipe takes whole or not at all.
  if (write(*static_cast<int*>(descriptor), text, size) < 0) {
    _exit(1);
  }
}

// Allocates nothing, so it is safe after a fork in a process with threads. A line end marks success.
[[noreturn]] void demangle_into(int descriptor, const char* name) {
  prctl(PR_SET_DUMPABLE, 0);
  std::signal(SIGVTALRM, SIG_DFL);
  const itimerval limit{.it_value = {.tv_usec = most_microseconds}};
  setitimer(ITIMER_VIRTUAL, &limit, nullptr);
  if (cplus_demangle_v3_callback(name, DMGL_ANSI | DMGL_NO_RECURSE_LIMIT, write_piece, &descriptor) != 0) {
    write_piece("\n", 1, &descriptor);
  }
  _exit(0);
}

std::string read_up_to_limit(int descriptor) {
  std::string text;
  std::array<char, 4096> piece{};
  while (text.size() <= longest_demangled_name) {
    const ssize_t size = read(descriptor, piece.data(), piece.size());
    if (size > 0) {
      text.append(piece.data(), static_cast<std::size_t>(size));
    } else if (size == 0 || errno != EINTR) {
      break;
    }
  }
  return text;
}

} // namespace

std::optional<std::string> demangle(const std::string& name) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw failure("cannot create a pipe: {}", last_system_error());
  }
  const pid_t child = fork();
  if (child == 0) {
    close(ends[0]);
    demangle_into(ends[1], name.c_str());
  }
  const std::string cause = child < 0 ? last_system_error() : "";
  close(ends[1]);
  std::string text = read_up_to_limit(ends[0]);
  close(ends[0]); // which ends a child that has more to write
  if (child < 0) {
    throw failure("cannot start a process: {}", cause);
  }
  while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
  if (!text.ends_with('\n') || text.size() > longest_demangled_name) {
    return std::nullopt;
  }
  text.pop_back();
  return text;
}

} // namespace primtune
