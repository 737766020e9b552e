#pragma once

#include "gpu/workspace.hpp"
#include "kernels/common/arguments.hpp"

#include <chrono>

namespace primtune {

// Whether a sample between these two readings of the clock ran at speed.
inline bool ran_at_speed(float megahertz_before, float megahertz_after, float sustained_megahertz) {
  return std::min(megahertz_before, megahertz_after) >= 0.75F * sustained_megahertz;
}

// Times a job's two sides in turn, each from a cold cache, with launch latency kept out.
class Timer {
public:
  explicit Timer(Workspace& workspace) : workspace_(workspace) {}

  Samples time(const Job& job);

private:
  void warm_up(const Job& job);

  Workspace& workspace_;
  float sustained_megahertz_ = 0;
  std::chrono::steady_clock::time_point last_busy_;
};

// Bytes read plus bytes written per second.
std::uint64_t measure_copy_rate(Workspace& workspace, std::uint64_t free_bytes);

} // namespace primtune
