#include "base/out_of_memory.hpp"

#include <unistd.h>

#include <cstdio>
#include <new>
#include <system_error>

namespace primtune {
namespace {

constexpr const char* lack_of_memory =
    "out of memory. Free some, raise the limit that ulimit or the job sets, or lower "
    "--jobs. What was stored is kept.";

[[noreturn]] void exit_silently() { _exit(static_cast<int>(ExitStatus::missing_environment)); }

// It must not allocate, and several threads may come here at once.
[[noreturn]] void exit_with_message() {
  static std::atomic_flag is_exiting;
  while (is_exiting.test_and_set()) {
    pause();
  }
  for (const char* piece : {"primtune: ", lack_of_memory, "\n"}) {
    std::fputs(piece, stderr);
  }
  exit_silently();
}

} // namespace

Error out_of_memory() { return missing("{}", lack_of_memory); }

void exit_when_memory_runs_out(bool is_worker) { std::set_new_handler(is_worker ? exit_silently : exit_with_message); }

Error as_error(const std::exception& thrown) {
  if (const auto* error = dynamic_cast<const Error*>(&thrown)) {
    return *error;
  }
  const auto* system = dynamic_cast<const std::system_error*>(&thrown);
  if (system != nullptr && system->code() == std::errc::resource_unavailable_try_again) {
    return missing("cannot start a thread: out of memory, or at the limit on processes. Raise the limit that ulimit or "
                   "the job sets, or lower --jobs.");
  }
  const bool lacks_memory = dynamic_cast<const std::bad_alloc*>(&thrown) != nullptr ||
                            (system != nullptr && system->code() == std::errc::not_enough_memory);
  return lacks_memory ? out_of_memory() : failure("{}", thrown.what());
}

} // namespace primtune
