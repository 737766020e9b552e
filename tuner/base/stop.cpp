#include "base/stop.hpp"

#include "base/error.hpp"

#include <atomic>
#include <csignal>

namespace primtune {
namespace {

std::atomic<bool> stopping = false;

} // namespace

void stop_on_signals() {
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { stopping = true; };
  // A second signal ends the program at once.
  action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

void request_stop() { stopping = true; }

void throw_if_stopping() {
  if (stopping) {
    throw Error(ExitStatus::interrupted, "interrupted");
  }
}

} // namespace primtune
