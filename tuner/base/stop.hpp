// A process-wide request to stop, which every wait checks.
#pragma once

#include "base/values.hpp"

#include <chrono>

namespace primtune {

// Makes SIGINT, SIGTERM and SIGHUP request a stop, and a write past the limit on file sizes fail like any other.
void stop_on_signals();

void request_stop();
bool is_stopping();

// Throws an Error with the status `interrupted` once a stop is requested.
void throw_if_stopping();

// While it exists, a stop counts as requested from the given time on.
class StopTimer : NotCopied {
public:
  explicit StopTimer(std::chrono::steady_clock::time_point time);
  ~StopTimer();

  // Whether the time has come, and no signal has.
  [[nodiscard]] bool has_rung() const;

private:
  std::chrono::steady_clock::time_point time_;
};

} // namespace primtune
