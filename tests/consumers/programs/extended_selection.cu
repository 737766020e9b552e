// Calls that must take a row, and calls that must not. The rows are in extended_selection_test.cpp.
#include "launches.hpp"

#include <cub/device/device_partition.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_select.cuh>
#include <thrust/device_ptr.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>

#ifdef THRUST_CUB_WRAPPED_NAMESPACE
using namespace THRUST_CUB_WRAPPED_NAMESPACE;
#endif

using Plus = cuda::std::plus<>;
using Counting = thrust::counting_iterator<int>;

template <class T> thrust::device_ptr<T> thrust_of() { return thrust::device_ptr<T>(of<T>()); }

struct Odd {
  __host__ __device__ int operator()(int item) const { return item & 1; }
};
struct Near {
  __host__ __device__ bool operator()(int left, int right) const { return left / 2 == right / 2; }
};

// Each differs in one way from a call that has a row, or shares its policy hub.
// This comes first in every build, because nvcc names internal functions after a file's first definition.
void calls_that_keep_stock() {
  using namespace cub;
  int* const ints = of<int>();
  CALL("stock", DeviceScan::InclusiveSumByKey, ints, ints, ints, many, Near{});
  CALL("stock", DeviceSelect::Unique, Counting(0), ints, ints, many);
  CALL("stock", DeviceSelect::If, ints, ints, ints, many, Odd{});
  CALL("stock", DeviceSelect::Flagged, ints, ints, ints, ints, many);
  CALL("stock", DevicePartition::If, ints, ints, ints, many, Odd{});
  CALL("stock", DeviceSelect::UniqueByKey, ints, ints, ints, of<long>(), ints, many);
  CALL("stock", DeviceReduce::Sum, of<short>(), of<short>(), many);
  CALL("stock", DeviceReduce::TransformReduce, ints, ints, many, Plus{}, Odd{}, 0);
  CALL("stock", DeviceReduce::ArgMin, of<float>(), of<float>(), of<long>(), many);
  CALL("stock", DeviceSegmentedReduce::Sum, ints, ints, 9, Counting(0), Counting(1));
  CALL("stock", DeviceSegmentedRadixSort::SortPairsDescending, ints, ints, ints, ints, many, 9, ints, ints, 0, 16);
  CALL("stock", DeviceSegmentedRadixSort::SortKeysDescending, ints, ints, many, 9, ints, ints);
}

#ifdef WITH_ROWS
void calls_that_take_a_row() {
  using namespace cub;
  int* const ints = of<int>();
  CALL("sbk.i32.i32.sum", DeviceScan::InclusiveSumByKey, of<const unsigned>(), ints, ints, many);
  CALL("sbk.i32.i16.sum", DeviceScan::ExclusiveSumByKey, ints, thrust_of<short>(), thrust_of<short>(), long{many});
  CALL("unique.i32", DeviceSelect::Unique, thrust_of<const int>(), thrust_of<int>(), of<long>(), many);
  CALL("ubk.i32.i32", DeviceSelect::UniqueByKey, thrust_of<int>(), ints, ints, ints, ints, many);
  CALL("reduce.i16.max", DeviceReduce::Max, thrust_of<short>(), thrust_of<short>(), long{many});
  // As thrust::reduce_into does. The row's large blocks need less storage than stock's.
  make("reduce.i32.sum", [&](void* storage, size_t& bytes) {
    return storage == nullptr
               ? DeviceReduce::Sum(storage, bytes, ints, ints, many)
               : DeviceReduce::Reduce(storage, bytes, ints, thrust::discard_iterator<>(), many, Plus{}, 0);
  });
  CALL("segreduce.i32.sum", DeviceSegmentedReduce::Sum, thrust_of<int>(), ints, 9, thrust_of<int>(), thrust_of<int>());
  CALL("segreduce.f32.argmin", DeviceSegmentedReduce::ArgMin, of<float>(), of<KeyValuePair<int, float>>(), 9,
       of<long>(), of<long>());
  CALL("segsort.i32.i32", DeviceSegmentedRadixSort::SortPairsDescending, ints, ints, ints, ints, many, 9, ints, ints);

  // The rows of these three need more storage than stock, whose size comes from a call of the same widths.
  const size_t by_key = CALL("stock", DeviceScan::InclusiveSumByKey, ints, ints, ints, many, Near{});
  make("stock", CALLING(DeviceScan::InclusiveSumByKey, of<const unsigned>(), ints, ints, many), by_key);
  const size_t unique = CALL("stock", DeviceSelect::Unique, Counting(0), ints, ints, many);
  make("stock", CALLING(DeviceSelect::Unique, thrust_of<const int>(), thrust_of<int>(), of<long>(), many), unique);
  const size_t pairs = CALL("stock", DeviceSelect::UniqueByKey, ints, ints, ints, of<long>(), ints, many);
  make("stock", CALLING(DeviceSelect::UniqueByKey, thrust_of<int>(), ints, ints, ints, ints, many), pairs);
  // This row needs less, and its size must do for stock.
  const size_t total = CALL("reduce.i32.sum", DeviceReduce::Sum, ints, ints, many);
  make("stock", CALLING(DeviceReduce::TransformReduce, ints, ints, many, Plus{}, Odd{}, 0), total);
  CALL("stock", DeviceSegmentedRadixSort::SortPairsDescending, ints, ints, ints, ints, many, 9, ints, ints, 0, 32,
       captured_stream());
  // The row makes seven passes and stock six, so they would end in different halves. For bytes both make two.
  DoubleBuffer<int> keys(ints, ints);
  DoubleBuffer<signed char> bytes_of_keys(of<signed char>(), of<signed char>());
  CALL("stock", DeviceSegmentedRadixSort::SortPairsDescending, keys, keys, many, 9, ints, ints);
  CALL("segsort.i8.i32", DeviceSegmentedRadixSort::SortPairsDescending, bytes_of_keys, keys, many, 9, ints, ints);
}
#endif

// These are compiled only: they need more of the runtime than logging_runtime.cpp has.
#ifndef ONLY_LAUNCHES
void more_calls_that_keep_stock() {
  int* const ints = of<int>();
  CALL("stock", cub::DeviceRadixSort::SortPairsDescending, ints, ints, ints, ints, many);
#if CUB_VERSION >= 300200
  using namespace cuda::execution;
  static_cast<void>(cub::DeviceReduce::Sum(ints, ints, many, require(determinism::not_guaranteed)));
#endif
}

#ifdef WITH_ROWS
#include "extended_explicit_use.cuh"
#endif
#endif

int main() {
#ifdef WITH_ROWS
  calls_that_take_a_row();
#endif
  calls_that_keep_stock();
}
