// Runs a Scan, RunLengths or ReduceByKey by CUB's protocol: a call without storage gives the size, and a call with it
// queues the work on the stream. The storage may hold anything and have any alignment.
#pragma once

#include "policy.cuh"

#include <cuda_runtime.h>

#include <climits>
#include <cstdint>

namespace primtune::native {

inline constexpr unsigned clearing_threads = 128;
inline constexpr unsigned largest_portable_cluster = 8;

template <class States> __global__ void clear_states(Word* storage, unsigned tiles) {
  let_next_kernel_start();
  if (const unsigned tile = (blockIdx.x * clearing_threads) + threadIdx.x; tile < tiles) {
    States(storage).clear(static_cast<int>(tile));
  }
}

template <class Policy, class Job> using StatesOf = TileStates<typename Job::Carry, Policy::entry_bytes>;

template <class Policy, class Job>
__global__ void __launch_bounds__(Policy::threads) run_tiles(Job job, Word* storage, bool is_one_cluster) {
  __shared__ typename Job::template Shared<Policy> shared;
  if (is_one_cluster) {
    if (threadIdx.x == 0) {
      StatesOf<Policy, Job>(storage).clear(static_cast<int>(blockIdx.x));
    }
    wait_for_cluster();
  }
  job.template run<Policy>(shared, storage);
}

template <class Policy, class Job>
cudaError_t launch(void* storage, std::size_t& storage_bytes, const Job& job, cudaStream_t stream) {
  const unsigned long long tiles = Policy::tiles_for(job.items);
  const std::size_t needed = (tiles + 1) * Policy::entry_bytes; // with room to align them
  if (storage == nullptr) {
    storage_bytes = needed;
    return cudaSuccess;
  }
  if (storage_bytes < needed || tiles > INT_MAX) {
    return cudaErrorInvalidValue;
  }
  const std::size_t gap = Policy::entry_bytes - (reinterpret_cast<std::uintptr_t>(storage) % Policy::entry_bytes);
  auto* entries = reinterpret_cast<Word*>(static_cast<char*>(storage) + gap);

  // It is the code's architecture that counts: code for an older one does not wait, whatever card runs it.
  cudaFuncAttributes compiled{};
  if (const cudaError_t error = cudaFuncGetAttributes(&compiled, run_tiles<Policy, Job>); error != cudaSuccess) {
    return error;
  }
  const bool is_hopper = compiled.ptxVersion >= 90;
  const bool is_one_cluster = is_hopper && tiles > 1 && tiles <= largest_portable_cluster;
  const auto blocks = static_cast<unsigned>(tiles);
  cudaLaunchAttribute attribute{};
  if (is_one_cluster) {
    attribute.id = cudaLaunchAttributeClusterDimension;
    attribute.val.clusterDim = {blocks, 1, 1};
  } else if (tiles > 1) {
    const cudaLaunchConfig_t clearing{((blocks - 1) / clearing_threads) + 1, clearing_threads, 0, stream, nullptr, 0};
    if (const cudaError_t error = cudaLaunchKernelEx(&clearing, clear_states<StatesOf<Policy, Job>>, entries, blocks);
        error != cudaSuccess) {
      return error;
    }
    // The tiles load and fold their items while that runs.
    attribute.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    attribute.val.programmaticStreamSerializationAllowed = 1;
  }
  const cudaLaunchConfig_t config{blocks, Policy::threads, 0, stream, &attribute, is_hopper && tiles > 1 ? 1U : 0U};
  return cudaLaunchKernelEx(&config, run_tiles<Policy, Job>, job, entries, is_one_cluster);
}

} // namespace primtune::native
