// What the sources of calls share.
#pragma once

#include "calls.hpp"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <thrust/device_ptr.h>
#include <thrust/execution_policy.h>
#include <thrust/functional.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/reverse_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>

namespace library_calls {

// Libraries give Thrust a pool, so that a call does not pay for cudaMalloc.
struct Pool {
  using value_type = char;
  void* storage;

  [[nodiscard]] char* allocate(std::ptrdiff_t /*bytes*/) const { return static_cast<char*>(storage); }
  void deallocate(char* /*memory*/, std::size_t /*bytes*/) const {}
};

inline auto policy_for(const Operands& on) { return thrust::cuda::par_nosync(Pool{on.storage}).on(on.stream); }

template <class T> T* as(void* output) { return static_cast<T*>(output); }

template <class Function> auto by_place(Function function) {
  return thrust::make_transform_iterator(thrust::counting_iterator<int>(0), function);
}

// Thrust returns its count of runs to the host.
inline cudaError_t keep_runs(const Operands& on, std::ptrdiff_t runs) {
  const auto count = static_cast<int>(runs);
  return on.runs == nullptr ? cudaSuccess : cudaMemcpy(on.runs, &count, sizeof(count), cudaMemcpyHostToDevice);
}

} // namespace library_calls
