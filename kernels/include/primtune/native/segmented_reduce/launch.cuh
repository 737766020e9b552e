// Queues a segmented reduction on a stream. It is one launch, as CUB's is, and needs no temporary storage.
#pragma once

#include "../launch.cuh"
#include "kernel.cuh"

namespace primtune::native {

// In a fat binary it is not launched on the other architectures.
template <int Arch, class Shape, class Job, class Built>
__global__ void __launch_bounds__(Shape::threads, is_compiling_for<Arch> ? Shape::resident_blocks : 1)
    reduce_segments(Job job, reduction::Plan plan) {
  if constexpr (is_compiling_for<Arch>) {
    __shared__ reduction::Shared<Shape, Job> shared;
    reduction::run_block(job, plan, shared);
  } else {
    // The host registers the board with the code of every architecture, so each must have it.
    prefetch_line(&reduction::board_memory<Pieces<reduction::TotalOf<Job>>::count>);
    __trap();
  }
}

namespace reduction {

// A graph's replays share a number. Should two of them run at once, they have the same input, and may help each other.
inline unsigned long long next_launch() {
  static unsigned long long launches = 0;
  // Two libraries may share a kernel and not this count, so each starts from a place of its own.
  return __atomic_add_fetch(&launches, 1, __ATOMIC_RELAXED) +
         ((reinterpret_cast<std::uintptr_t>(&launches) * 0x9e3779b97f4a7c15ULL) >> 28U);
}

// The current device must be one that runs this translation unit's code for `Arch`.
template <int Arch, class Policy, class Job, class Built = Targets<__CUDA_ARCH_LIST__>>
cudaError_t launch(const Job& job, long long segments, cudaStream_t stream) {
  static_assert(Arch >= 800, "the native kernels need sm_80 or later");
  using Shape = typename Policy::Kernel; // NOLINT(readability-redundant-typename): users have C++17
  if (segments <= 0) {
    return cudaSuccess;
  }
  if (segments > most_segments(Policy::sharing)) {
    return cudaErrorInvalidValue;
  }
  Plan plan = plan_for(segments, Policy::sharing, next_launch());
  if constexpr (Job::has_one_size) {
    plan.helpers = static_cast<unsigned>(job.begins.size) < plan.huge ? 0 : plan.helpers;
  }
  const cudaLaunchConfig_t config{plan.batches + plan.helpers, Shape::threads, 0, stream, nullptr, 0};
  return cudaLaunchKernelEx(&config, reduce_segments<Arch, Shape, Job, Built>, job, plan);
}

} // namespace reduction
} // namespace primtune::native
