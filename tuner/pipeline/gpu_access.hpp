#pragma once

#include "gpu/guarded_bench.hpp"
#include "model/primitive.hpp"
#include "pipeline/builder.hpp"
#include "pipeline/progress.hpp"

namespace primtune {

// The environment variable that chooses among GPUs.
std::string visibility_variable(Arch arch);

// The GPU, which must be of the architecture `wanted` if one is given. The Error says what to run instead.
DeviceInfo require_gpu(Bench& bench, std::optional<Arch> wanted);

// `bench`, kept from measuring while another process uses the GPU. `bench` and `progress` must outlive it.
// `label` starts each of its notes.
GuardedBench guard_bench(Bench& bench, Builder& builder, Progress& progress, Seconds time_limit,
                         const std::string& label = {});

// The largest default size that fits in the GPU's free memory.
std::uint64_t largest_size(const Workload& workload, const DeviceInfo& device);

// A job that lacks only its two programs.
Job make_job(Builder& builder, const Workload& workload, const Form& form, Effort effort, std::uint64_t largest);

// Adds unweighted cells at which the challenger has one tile more than a whole number for each multiprocessor. If that
// number is all that fit at once, the last tile runs alone, and a large tile loses more there than at any round size.
// With size classes those are each class's own, and it adds the last size of each.
// If the layout asks, it also adds the sizes at which the baseline has such a whole number, and so is at its best.
void watch_wave_edges(Job& job, const DeviceInfo& device);

// One call of a consumer library, whose kernels have the given policy.
Program library_program(const Build& library, std::size_t call_index, const Workload& workload, const Policy& policy);

} // namespace primtune
