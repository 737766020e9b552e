#pragma once

#include "base/progress.hpp"
#include "compile/builder.hpp"
#include "measure/guarded_bench.hpp"

namespace primtune {

// The GPU, which must be of the architecture `wanted` if one is given. The Error says what to run instead.
DeviceInfo require_gpu(Bench& bench, std::optional<Arch> wanted);

// `bench`, kept from measuring while another process uses the GPU. `bench` and `progress` must outlive it.
// `label` starts each of its notes.
GuardedBench guard_bench(Bench& bench, Builder& builder, Progress& progress, Seconds time_limit,
                         const std::string& label = {});

// The power of two that holds a workload's largest cell in the GPU's free memory.
std::uint64_t largest_size(const Workload& workload, const DeviceInfo& device);

// A job that lacks only its two programs.
Job make_job(Builder& builder, const Call& call, Effort effort, const DeviceInfo& device);

// Adds unweighted cells at which the challenger has one tile more than a whole number for each multiprocessor. If that
// number is all that fit at once, the last tile runs alone, and a large tile loses more there than at any round size.
// With size classes those are each class's own, and it adds the last size of each.
// If the layout asks, it also adds the sizes at which the baseline has such a whole number, and so is at its best.
void watch_wave_edges(Job& job, const DeviceInfo& device);

// One call of a consumer library, which takes the given row.
Program library_program(const Build& library, std::size_t call_index, const Call& call, const Row& row);

// How the cells that are too near the regression limit to call get more samples.
struct CloseCalls {
  int doublings = 4;
  // Cells that a row leaves to stock need none.
  std::function<Samples(const Samples&)> as_judged = std::identity();
};

// Measures a job, and then doubles the samples of its close calls. That lets many sizes be watched with a few samples
// each.
Measurement measure_until_clear(Bench& bench, Job job, double max_regression, const CloseCalls& close_calls = {});

} // namespace primtune
