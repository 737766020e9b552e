// Runs a segmented sort by CUB's protocol: a call without storage gives the size, and a call with it queues the work on
// the stream. The storage may hold anything and have any alignment.
#pragma once

#include "../launch.cuh"
#include "kernels.cuh"

// NOLINTBEGIN(readability-redundant-typename): users have C++17
namespace primtune::native {

template <int Arch, class Built> __global__ void clear_sort_lists(sort::Counters* counters) {
  sort::run_clearing(counters);
}

template <int Arch, class Policy, class Job, class Built>
__global__ void __launch_bounds__(sort::short_threads,
                                  is_compiling_for<Arch> ? sort::ShortSegments<Policy, typename Job::Pairs>::blocks : 1)
    sort_short_segments(Job job, sort::Call call) {
  if constexpr (is_compiling_for<Arch>) {
    sort::run_short<Policy, typename Job::Pairs>(call, job.begins, job.ends);
  } else {
    __trap();
  }
}

template <int Arch, class Policy, class Pairs, class Built>
__global__ void __launch_bounds__(Policy::threads, is_compiling_for<Arch> ? Policy::blocks : 1)
    sort_long_segments(sort::Call call) {
  if constexpr (is_compiling_for<Arch>) {
    sort::run_long<Policy, Pairs>(call);
  } else {
    __trap();
  }
}

} // namespace primtune::native

namespace primtune::native::sort {

// A graph can be updated only to one of the same shape, so a captured call makes a given number of launches, in turn.
inline constexpr int any_launches = 0;
inline constexpr int most_launches = 3;

template <class Kernel> cudaError_t count_resident_blocks(Kernel kernel, int threads, unsigned& blocks) {
  int device = 0;
  int multiprocessors = 0;
  int on_each = 0;
  cudaError_t error = cudaGetDevice(&device);
  error =
      error != cudaSuccess ? error : cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device);
  error = error != cudaSuccess ? error : cudaOccupancyMaxActiveBlocksPerMultiprocessor(&on_each, kernel, threads, 0);
  blocks = static_cast<unsigned>(multiprocessors * on_each);
  return error;
}

// A struct of the same size as a word may be less aligned.
template <class Word> bool holds_words(const Arrays& arrays) {
  const auto address = [](const void* array) { return reinterpret_cast<std::uintptr_t>(array); };
  return (address(arrays.in) | address(arrays.out) | address(arrays.spare)) % sizeof(Word) == 0;
}

// The call must have items, segments and bits. It is refused with cudaErrorInvalidValue, before any launch, if the
// storage or the launches are too few. The current device must run this translation unit's code for `Arch`.
template <int Arch, class Policy, class Job, class Built = Targets<__CUDA_ARCH_LIST__>>
cudaError_t launch(void* storage, std::size_t& storage_bytes, const Job& job, const Call& call, bool needs_spares,
                   cudaStream_t stream, int launches = any_launches) {
  static_assert(Arch >= 800, "the native kernels need sm_80 or later");
  using Pairs = typename Job::Pairs;
  const Plan plan = plan_for(call, sizes_of<Policy, Pairs>, needs_spares, storage);
  if (storage == nullptr) {
    storage_bytes = plan.storage_bytes;
    return cudaSuccess;
  }
  const bool has_lists = plan.long_blocks != 0;
  const int needed = has_lists ? most_launches : 1;
  if (storage_bytes < plan.storage_bytes || (launches != any_launches && launches < needed) ||
      !holds_words<typename Pairs::Value>(call.values)) {
    return cudaErrorInvalidValue;
  }
  const auto long_kernel = sort_long_segments<Arch, Policy, Pairs, Built>;
  unsigned resident = 0;
  cudaError_t error = has_lists ? sort::count_resident_blocks(long_kernel, Policy::threads, resident) : cudaSuccess;

  cudaLaunchAttribute overlap{};
  overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  overlap.val.programmaticStreamSerializationAllowed = 1;
  cudaLaunchConfig_t config{1, 1, 0, stream, &overlap, 0};
  const auto queue = [&](auto kernel, unsigned blocks, unsigned threads, const auto&... arguments) {
    config.gridDim.x = blocks;
    config.blockDim.x = threads;
    error = error != cudaSuccess ? error : cudaLaunchKernelEx(&config, kernel, arguments...);
    config.numAttrs = Arch >= 900 && launches == any_launches ? 1 : 0;
  };
  for (int left = launches == any_launches ? needed : launches; left > (has_lists ? 2 : 1); --left) {
    queue(clear_sort_lists<Arch, Built>, 1, 1, plan.call.lists.counters);
  }
  queue(sort_short_segments<Arch, Policy, Job, Built>, plan.short_blocks, short_threads, job, plan.call);
  if (has_lists) {
    queue(long_kernel, smaller(plan.long_blocks, resident), Policy::threads, plan.call);
  }
  return error;
}

} // namespace primtune::native::sort
// NOLINTEND(readability-redundant-typename)
