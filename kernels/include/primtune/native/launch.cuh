// Runs a Scan, RunLengths or ReduceByKey by CUB's protocol: a call without storage gives the size, and a call with it
// queues the work on the stream. The storage may hold anything and have any alignment.
#pragma once

#include "grid.cuh"

#include <cuda_runtime.h>

#include <climits>
#include <cstdint>

namespace primtune::native {

#ifdef __CUDA_ARCH__
template <int Arch> inline constexpr bool is_compiling_for = Arch == __CUDA_ARCH__;
#else
template <int Arch> inline constexpr bool is_compiling_for = true;
#endif

// In every name below, so that the linker never gives one translation unit another's kernels, which may lack its code.
template <int... Architectures> struct Targets {};

// In a fat binary it is not launched on the other architectures. Their multiprocessors may hold fewer blocks, which
// ptxas would warn of.
template <int Arch, class Policy, class Job, class Built>
__global__ void __launch_bounds__(Policy::threads, is_compiling_for<Arch> ? Residency<Policy, Job>::blocks : 1)
    run_tiles(Job job, Word* storage, GridWork work) {
  if constexpr (is_compiling_for<Arch>) {
    native::run_block<Policy>(job, storage, work);
  } else {
    __trap();
  }
}

template <int Arch, class Policy, class Job, class Built>
cudaError_t queue(const Job& job, Word* entries, unsigned blocks, LaunchShape shape, cudaStream_t stream) {
  cudaLaunchAttribute attribute{};
  attribute.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  attribute.val.programmaticStreamSerializationAllowed = 1;
  const auto kernel = run_tiles<Arch, Policy, Job, Built>;
  if (shape.clears_first) {
    const cudaLaunchConfig_t clearing{clearing_blocks(blocks, Policy::threads), Policy::threads, 0, stream, &attribute,
                                      shape.clearing_overlaps ? 1U : 0U};
    if (const cudaError_t error = cudaLaunchKernelEx(&clearing, kernel, job, entries, GridWork{blocks});
        error != cudaSuccess) {
      return error;
    }
  }
  if (shape.is_one_cluster) {
    attribute.id = cudaLaunchAttributeClusterDimension;
    attribute.val.clusterDim = {blocks, 1, 1};
  }
  const unsigned attributes = shape.is_one_cluster || shape.overlaps_clearing ? 1 : 0;
  const cudaLaunchConfig_t config{blocks, Policy::threads, 0, stream, &attribute, attributes};
  return cudaLaunchKernelEx(&config, kernel, job, entries, GridWork{0, shape.is_one_cluster});
}

// The current device must be one that runs this translation unit's code for `Arch`.
template <int Arch, class Policy, class Job, class Built = Targets<__CUDA_ARCH_LIST__>>
cudaError_t launch(void* storage, std::size_t& storage_bytes, const Job& job, cudaStream_t stream,
                   Queueing queueing = Queueing::fastest) {
  static_assert(Arch >= 800, "the native kernels need sm_80 or later");
  const unsigned long long tiles = tiles_for(job.items, Policy::tile);
  if (storage == nullptr) {
    storage_bytes = storage_for(tiles, Policy::entry_bytes);
    return cudaSuccess;
  }
  if (storage_bytes < storage_for(tiles, Policy::entry_bytes) || tiles > INT_MAX) {
    return cudaErrorInvalidValue;
  }
  auto* entries = reinterpret_cast<Word*>(
      static_cast<char*>(storage) + gap_before_entries(reinterpret_cast<std::uintptr_t>(storage), Policy::entry_bytes));
  const auto blocks = static_cast<unsigned>(tiles);
  const LaunchShape shape = launch_shape(blocks, Arch, queueing);
  const cudaError_t error = native::queue<Arch, Policy, Job, Built>(job, entries, blocks, shape, stream);
  if (error == cudaSuccess || !shape.is_one_cluster) {
    return error;
  }
  // A context with part of the GPU may have no room for the cluster. Asking first would cost every call more than this.
  static_cast<void>(cudaGetLastError());
  return native::queue<Arch, Policy, Job, Built>(job, entries, blocks, two_launches(Arch, queueing), stream);
}

} // namespace primtune::native
