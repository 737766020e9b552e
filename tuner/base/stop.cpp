#include "base/stop.hpp"

#include "base/error.hpp"

#include <array>
#include <atomic>
#include <csignal>

namespace primtune {
namespace {

using std::chrono::steady_clock;

std::atomic<bool> signalled = false;
std::atomic<bool> stopping = false;
std::atomic<steady_clock::time_point> stop_time = steady_clock::time_point::max();
std::array<std::atomic<steady_clock::time_point>, NSIG> first_signalled{};

// A second signal ends the program at once, unless it is an echo: `timeout` signals a process and then its group.
void on_signal(int number) {
  constexpr std::chrono::milliseconds longest_echo{200};
  signalled = true;
  const steady_clock::time_point now = steady_clock::now();
  steady_clock::time_point first{};
  if (!first_signalled[static_cast<std::size_t>(number)].compare_exchange_strong(first, now) &&
      now - first > longest_echo) {
    signal(number, SIG_DFL);
    raise(number);
  }
}

} // namespace

void stop_on_signals() {
  struct sigaction action{};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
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
