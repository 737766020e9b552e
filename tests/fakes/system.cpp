// These take the place of the C library's functions, in this program only.
#include "fakes.hpp"

#include <fcntl.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdint>
#include <cstdio>

extern "C" int statfs(const char* path, struct statfs* status) noexcept {
  static const std::int64_t type = primtune::fakes::read_settings().file_system;
  const auto result = static_cast<int>(syscall(SYS_statfs, path, status));
  if (result == 0 && type != 0) {
    status->f_type = type;
  }
  return result;
}

// Only a power cut could tell whether these wait for the disk, and waiting is most of a short run's time.
extern "C" int fsync(int /*file*/) { return 0; }
extern "C" int fdatasync(int /*file*/) { return 0; }

extern "C" int rename(const char* from, const char* to) noexcept {
  static std::atomic<int> headers_left = primtune::fakes::read_settings().kill_at_header;
  if (std::string_view(to).starts_with("generated/") && --headers_left == 0) {
    raise(SIGKILL);
  }
  return renameat(AT_FDCWD, from, AT_FDCWD, to);
}
