// A process-wide request to stop, which every wait checks.
#pragma once

#include <chrono>

namespace primtune {

// Makes SIGINT and SIGTERM request a stop.
void stop_on_signals();

void request_stop();

// Throws an Error with the status `interrupted` once a stop is requested.
void throw_if_stopping();

// While it exists, a stop counts as requested from the given time on.
class StopTimer {
public:
  explicit StopTimer(std::chrono::steady_clock::time_point time);
  StopTimer(const StopTimer&) = delete;
  StopTimer& operator=(const StopTimer&) = delete;
  ~StopTimer();

  // Whether the time has come, and no signal has.
  [[nodiscard]] bool has_rung() const;

private:
  std::chrono::steady_clock::time_point time_;
};

} // namespace primtune
