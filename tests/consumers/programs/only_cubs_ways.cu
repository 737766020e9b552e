// Calls that stock CUB compiles, most of them with one argument that lacks something which the native kernels use.
#include "cubs_ways.cuh"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_select.cuh>
#include <thrust/device_ptr.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/reverse_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>

void iterators(std::size_t& bytes, int* ints, float* keys, long* values) {
  const TwoSubscripts subscripts{{ints}};
  const TwoSums sums{{ints}};
  cub::DeviceScan::InclusiveSum(nullptr, bytes, subscripts, ints, 9);
  cub::DeviceScan::InclusiveSumByKey(nullptr, bytes, ints, ints, sums, 9);
  cub::DeviceReduce::ReduceByKey(nullptr, bytes, ints, subscripts, ints, ints, ints, First{}, 9);
  cub::DeviceSelect::Flagged(nullptr, bytes, subscripts, ints, ints, ints, 9);
#ifdef __NVCC__ // Clang also compiles the policies of other architectures, which assign
  cub::DeviceSelect::If(nullptr, bytes, OnlyByACast{{ints}}, ints, ints, 9, Always{});
#endif
  cub::DeviceSelect::Unique(nullptr, bytes, NotAsATemporary{{ints}}, ints, ints, 9);
  cub::DeviceSelect::UniqueByKey(nullptr, bytes, ints, ints, ints, subscripts, ints, 9);
  cub::DeviceSegmentedReduce::Reduce(nullptr, bytes, ints, sums, 9, ints, ints + 1, First{}, 0);
  cub::DeviceSegmentedRadixSort::SortPairs(nullptr, bytes, keys, keys, values, values, 9, 9, ints, subscripts);
  cub::DeviceScan::InclusiveSum(nullptr, bytes, Forwarding<TwoSums>{{ints}}, Forwarding<TwoSubscripts>{{ints}}, 9);
}

void functors(std::size_t& bytes, int* ints, ComparedIfNotConst* keys) {
  const OfConstantInts<cuda::std::plus<>> sum;
  const OfConstantInts<cuda::std::equal_to<>> equal;
  cub::DeviceScan::InclusiveScanByKey(nullptr, bytes, ints, ints, ints, sum, 9, equal);
  cub::DeviceReduce::ReduceByKey(nullptr, bytes, ints, ints, ints, ints, ints, sum, 9);
  cub::DeviceSelect::UniqueByKey(nullptr, bytes, ints, ints, ints, ints, ints, 9, equal);
  cub::DeviceRunLengthEncode::NonTrivialRuns(nullptr, bytes, keys, ints, ints, ints, 9);
}

// Only these keep CUB's kernels.
void items(std::size_t& bytes, int* ints, Unmovable* unmovables, Explicit* explicits) {
  cub::DeviceScan::ExclusiveScanByKey(nullptr, bytes, ints, unmovables, unmovables, First{}, *unmovables, 9);
  cub::DeviceSelect::If(nullptr, bytes, unmovables, unmovables, ints, 9, Always{});
  cub::DeviceSegmentedReduce::Reduce(nullptr, bytes, explicits, explicits, 9, ints, ints + 1, First{}, Explicit());
}

void counts(std::size_t& bytes, int* ints, long* longs) {
  const auto one_less = thrust::make_transform_output_iterator(longs, OneLess{});
  cub::DeviceRunLengthEncode::NonTrivialRuns(nullptr, bytes, ints, one_less, ints, ints, 9);
  cub::DeviceRunLengthEncode::Encode(nullptr, bytes, ints, ints, ints, one_less, 9);
  cub::DeviceRunLengthEncode::Encode(nullptr, bytes, ints, ints, ints, TwoAssignments{{ints}}, 9);
}

void ordinary(std::size_t& bytes, int* ints) {
  const auto backwards = thrust::make_reverse_iterator(thrust::device_pointer_cast(ints));
  cub::DeviceRunLengthEncode::NonTrivialRuns(nullptr, bytes, Deduced{{ints}}, backwards, ints, ints, 9);
  cub::DeviceRunLengthEncode::Encode(nullptr, bytes, ints, ints, ints, thrust::make_discard_iterator(), 9);
  const auto twice = [] __device__(int x) { return 2 * x; };
  cub::DeviceScan::InclusiveScan(nullptr, bytes, Computed<decltype(twice)>{{ints}, twice}, ints, First{}, 9);
}
