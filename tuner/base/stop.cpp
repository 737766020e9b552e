#include "base/stop.hpp"

#include "base/error.hpp"

#include <atomic>
#include <csignal>

namespace primtune {
namespace {

using std::chrono::steady_clock;

std::atomic<bool> signalled = false;
std::atomic<bool> stopping = false;
std::atomic<steady_clock::time_point> stop_time = steady_clock::time_point::max();

} // namespace

void stop_on_signals() {
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { signalled = true; };
  // A second signal ends the program at once.
  action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  // Unless under nohup.
  if (signal(SIGHUP, SIG_IGN) != SIG_IGN) {
    sigaction(SIGHUP, &action, nullptr);
  }
  signal(SIGXFSZ, SIG_IGN);
}

void request_stop() { stopping = true; }

bool is_stopping() { return signalled || stopping || steady_clock::now() >= stop_time.load(); }

void throw_if_stopping() {
  if (is_stopping()) {
    throw Error(ExitStatus::interrupted, "interrupted");
  }
}

StopTimer::StopTimer(steady_clock::time_point time) : time_(time) { stop_time = time; }

StopTimer::~StopTimer() {
  stop_time = steady_clock::time_point::max();
  // The threads that it interrupted have passed the request on.
  stopping = stopping && !has_rung();
}

bool StopTimer::has_rung() const { return steady_clock::now() >= time_ && !signalled; }

} // namespace primtune
