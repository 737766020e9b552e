// Calls that only a class row can serve, and two that are beyond the limits of any. They are compiled and never made.
// The name of a call's functor tells its kernels from the others.
#pragma once

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <thrust/execution_policy.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>

namespace class_calls {

struct Halve {
  __host__ __device__ long operator()(long item) const { return item / 2; }
};
struct InEncode : Halve {};
struct InNonTrivialRuns : Halve {};
struct InReduceByKey : Halve {};
struct InThrustsReduceByKey : Halve {};
struct InThrustsScan : Halve {};

struct Later {
  template <class T> __host__ __device__ T operator()(const T& /*earlier*/, const T& later) const { return later; }
};

struct FortyBytes {
  long first, second, third, fourth, fifth;
};

struct OwnCopy {
  long item;

  OwnCopy() = default;
  __host__ __device__ OwnCopy(const OwnCopy& other) : item(other.item + 1) {}
  OwnCopy& operator=(const OwnCopy&) = default;
  ~OwnCopy() = default;
};

// nvcc has aborted on hints about the address of such a struct.
struct StartsWithAByte {
  char first, second, third, fourth, fifth;
};

struct UnderATransform {
  __host__ __device__ long operator()(const StartsWithAByte& bytes) const { return bytes.first + bytes.fifth; }
};

// An accumulator can be initialised from it, but an assignment is ambiguous, as with a wrapper around a __half.
struct Assignable {
  double item;

  __host__ __device__ Assignable& operator=(double other) {
    item = other;
    return *this;
  }
};
struct TwoConversions {
  __host__ __device__ operator Assignable() const { return {1}; } // NOLINT(google-explicit-constructor)
  __host__ __device__ operator double() const { return 1; }       // NOLINT(google-explicit-constructor)
};
struct AfterTwoConversions {
  __host__ __device__ Assignable operator()(Assignable /*earlier*/, Assignable later) const { return later; }
};

void scan_with_a_lambda(void* at, size_t& bytes, long* items) {
  const auto either = [] __host__ __device__(long left, long right) { return left | right; };
  cub::DeviceScan::InclusiveScan(at, bytes, items, items, either, 9);
}

void transforms(void* at, size_t& bytes, long* items, int* counts) {
  const auto through = [&](auto function) { return thrust::make_transform_iterator(items, function); };
  cub::DeviceRunLengthEncode::Encode(at, bytes, through(InEncode{}), items, counts, counts, 9);
  cub::DeviceRunLengthEncode::NonTrivialRuns(at, bytes, through(InNonTrivialRuns{}), counts, counts, counts, 9);
  cub::DeviceReduce::ReduceByKey(at, bytes, counts, counts, through(InReduceByKey{}), items, counts, Later{}, 9);
  thrust::reduce_by_key(thrust::device, counts, counts + 9, through(InThrustsReduceByKey{}), counts, items);
  thrust::inclusive_scan(thrust::device, through(InThrustsScan{}), through(InThrustsScan{}) + 9, items);
}

void structs(void* at, size_t& bytes, StartsWithAByte* narrow, long* items, Assignable* assignable) {
  cub::DeviceScan::InclusiveScan(at, bytes, narrow, narrow, Later{}, 9);
  cub::DeviceScan::InclusiveSum(at, bytes, thrust::make_transform_iterator(narrow, UnderATransform{}), items, 9);
  cub::DeviceScan::InclusiveScanInit(at, bytes, assignable, assignable, AfterTwoConversions{}, TwoConversions{}, 9);
}

void beyond_the_limits(void* at, size_t& bytes, FortyBytes* wide, OwnCopy* copied) {
  cub::DeviceScan::InclusiveScan(at, bytes, wide, wide, Later{}, 9);
  cub::DeviceScan::InclusiveScan(at, bytes, copied, copied, Later{}, 9);
}

} // namespace class_calls
