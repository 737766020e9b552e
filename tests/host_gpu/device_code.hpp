// The harness and the fixtures as the host runs them. Their threads never wait for each other, so they go one by one.
#pragma once

#include "host_gpu/host_device.hpp"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cmath>

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier): CUDA's names
#undef __global__
#define __global__ inline // so that the kernels which read a GPU's timer are never compiled

inline uint3 threadIdx;
inline uint3 blockIdx;
inline uint3 blockDim;
inline uint3 gridDim;
long long clock64();
inline void atomicMax(unsigned long long* to, unsigned long long value) { *to = std::max(*to, value); }
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)

#include <common/harness.cuh>
#include <fixtures/encode.cuh>
#include <fixtures/flagged.cuh>
#include <fixtures/reduce.cuh>
#include <fixtures/reduce_by_key.cuh>
#include <fixtures/scan_by_key.cuh>
#include <fixtures/segmented_reduce.cuh>
#include <fixtures/segmented_sort.cuh>
#include <fixtures/unique_by_key.cuh>

namespace primtune::testing {

template <class... Parameters, class Function> HostKernel on_each_thread(Function thread) {
  return on_whole_grid<Parameters...>([thread](Grid grid, Parameters... arguments) {
    gridDim.x = static_cast<unsigned>(grid.blocks);
    blockDim.x = static_cast<unsigned>(grid.threads);
    for (blockIdx.x = 0; blockIdx.x < gridDim.x; ++blockIdx.x) {
      for (threadIdx.x = 0; threadIdx.x < blockDim.x; ++threadIdx.x) {
        thread(arguments...);
      }
    }
  });
}

// One thread does the work of any grid, and far sooner.
inline void fill_alone(SequenceCall call) {
  gridDim.x = blockDim.x = 1;
  blockIdx.x = threadIdx.x = 0;
  primtune_fill_sequence(call);
}

inline HostKernels host_harness() {
  return {{"primtune_compare", on_each_thread<CompareCall>(primtune_compare)},
          {"primtune_fill_sequence",
           on_whole_grid<SequenceCall>([](Grid /*grid*/, SequenceCall call) { fill_alone(call); })},
          {"primtune_find_scales", on_each_thread<ForgiveCall>(primtune_find_scales)},
          {"primtune_forgive", on_each_thread<ForgiveCall>(primtune_forgive)},
          {"primtune_flush", on_whole_grid<FlushCall>([](Grid /*grid*/, FlushCall call) { *call.megahertz = 1000; })},
          {"primtune_hold", on_whole_grid<>([](Grid /*grid*/) {})}};
}

template <class Model> HostKernels host_fixture() {
  if constexpr (requires(FixtureCall call) { Model::fill(call); }) {
    return {{"primtune_fill", on_each_thread<FixtureCall>(Model::fill)},
            {"primtune_fold", on_each_thread<FixtureCall>(fixture::fold_chunk<Model>)},
            {"primtune_write", on_each_thread<FixtureCall>(fixture::write_chunk<Model>)}};
  } else {
    return {{"primtune_fill_segments", on_each_thread<FixtureCall, Segments>(Model::fill)},
            {"primtune_write_segments", on_each_thread<FixtureCall, Segments>(Model::write)}};
  }
}

} // namespace primtune::testing
