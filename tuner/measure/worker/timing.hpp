#pragma once

#include "measure/worker/clock_watch.hpp"
#include "measure/worker/workspace.hpp"

#include <chrono>
#include <random>

namespace primtune {

// Times a job's two sides in turn, each from a cold cache unless the cell says otherwise, with launch latency kept out.
// Where one side is costly and several times slower than the other, it takes two rounds only, or, if the job allows,
// reuses the baseline's samples from an earlier job.
class Timer {
public:
  explicit Timer(Workspace& workspace) : workspace_(workspace) {}

  Samples time(const Job& job);
  // For when something may have disturbed them.
  void forget_baselines() { slow_baselines_.clear(); }

private:
  class JobTimer;

  void warm_up(const Job& job);

  Workspace& workspace_;
  ClockWatch clock_;
  std::mt19937 random_{std::random_device()()};
  std::chrono::steady_clock::time_point last_busy_;
  std::map<std::string, std::vector<std::int64_t>> slow_baselines_; // by program, input and cell
};

// Bytes read plus bytes written per second.
std::uint64_t measure_copy_rate(Workspace& workspace, std::uint64_t free_bytes);

// The longest pause, in nanoseconds, of a kernel that spins for a few time slices.
std::int64_t measure_longest_gap(Workspace& workspace, const std::string& harness);

} // namespace primtune
