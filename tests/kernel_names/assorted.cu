// Scans by key, uniques, reductions and segmented sorts, and the calls that share their kernels.
#include <cub/device/device_partition.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_select.cuh>

#include <thrust/device_ptr.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/unique.h>

#include <functional>

namespace geo {

enum class Cell : short {};

struct Point {
  float x;
  float y;
};

struct Argmax {
  __host__ __device__ Point operator()(Point left, Point right) const { return left.y < right.y ? right : left; }
};

struct Near {
  __host__ __device__ bool operator()(int left, int right) const { return left / 8 == right / 8; }
};

struct Odd {
  __host__ __device__ int operator()(int item) const { return item % 2; }
};

} // namespace geo

using cub::DeviceReduce;
using cub::DeviceScan;
using cub::DeviceSegmentedRadixSort;
using cub::DeviceSegmentedReduce;
using cub::DeviceSelect;
using Sum = cuda::std::plus<>;
template <class T> using Pair = cub::KeyValuePair<int, T>;

template <class T> T* data() { return nullptr; }

int* const ints = nullptr;
long* const longs = nullptr;
float* const floats = nullptr;
const thrust::counting_iterator<int> counting(0);

void tunable(void* at, size_t& bytes) {
  DeviceScan::InclusiveSumByKey(at, bytes, data<const int>(), floats, floats, 9);
  DeviceScan::ExclusiveSumByKey(at, bytes, ints, floats, floats, 9L);
  DeviceScan::InclusiveSumByKey(at, bytes, longs, data<short>(), data<short>(), 9L);
  DeviceScan::ExclusiveScanByKey(at, bytes, data<char>(), longs, longs, std::plus<long>{}, 0L, 9);
  DeviceSelect::Unique(at, bytes, data<const float>(), floats, ints, 9);
  DeviceSelect::UniqueByKey(at, bytes, ints, longs, ints, longs, ints, 9);
  DeviceSelect::UniqueByKey(at, bytes, ints, longs, ints, longs, longs, 9L);
  DeviceReduce::Sum(at, bytes, data<const float>(), floats, 9);
  DeviceReduce::Reduce(at, bytes, floats, floats, 9L, Sum{}, 1.0F);
  DeviceReduce::Sum(at, bytes, data<unsigned char>(), data<unsigned char>(), 9);
  DeviceReduce::Min(at, bytes, thrust::device_ptr<long>(), longs, 9);
  DeviceReduce::Max(at, bytes, data<double>(), data<double>(), 9L);
  DeviceSegmentedReduce::Sum(at, bytes, data<const float>(), floats, 9, ints, ints);
  DeviceSegmentedReduce::Reduce(at, bytes, floats, floats, 9, longs, longs, Sum{}, 1.0F);
  DeviceSegmentedReduce::Min(at, bytes, data<short>(), data<short>(), 9, data<const unsigned>(),
                             data<const unsigned>());
  DeviceSegmentedReduce::Max(at, bytes, longs, longs, 9, ints, ints);
  DeviceSegmentedReduce::ArgMin(at, bytes, data<const float>(), data<Pair<float>>(), 9, ints, ints);
  DeviceSegmentedReduce::ArgMax(at, bytes, longs, data<Pair<long>>(), 9, longs, longs);
  DeviceSegmentedRadixSort::SortPairs(at, bytes, floats, floats, longs, longs, 9, 3, ints, ints);
  DeviceSegmentedRadixSort::SortPairsDescending(at, bytes, floats, floats, longs, longs, 9, 3, longs, longs);
}

void need_source(void* at, size_t& bytes) {
  auto* const cells = data<geo::Cell>();
  auto* const points = data<geo::Point>();
  DeviceScan::InclusiveScanByKey(at, bytes, cells, points, points, geo::Argmax{}, 9);
  DeviceSelect::Unique(at, bytes, cells, cells, ints, 9);
  DeviceSelect::UniqueByKey(at, bytes, ints, points, ints, points, ints, 9);
  DeviceReduce::Reduce(at, bytes, points, points, 9, geo::Argmax{}, geo::Point{});
  DeviceSegmentedReduce::Reduce(at, bytes, points, points, 9, ints, ints, geo::Argmax{}, geo::Point{});
}

void other_selections(void* at, size_t& bytes) {
  DeviceSelect::If(at, bytes, ints, ints, ints, 9, geo::Odd{});
  DeviceSelect::Flagged(at, bytes, ints, data<char>(), ints, ints, 9);
  cub::DevicePartition::If(at, bytes, ints, ints, ints, 9, geo::Odd{});
  DeviceSelect::UniqueByKey(at, bytes, ints, ints, ints, ints, ints, 9, geo::Near{});
  DeviceScan::InclusiveSumByKey(at, bytes, ints, ints, ints, 9, geo::Near{});
  DeviceScan::ExclusiveScanByKey(at, bytes, ints, floats, floats, Sum{}, 0, 9);
}

void other_reductions(void* at, size_t& bytes) {
  DeviceReduce::TransformReduce(at, bytes, ints, ints, 9, Sum{}, geo::Odd{}, 0);
  DeviceReduce::ArgMax(at, bytes, floats, floats, longs, 9);
  DeviceReduce::Sum(at, bytes, counting, ints, 9);
  DeviceReduce::Sum(at, bytes, ints, longs, 9);
  DeviceReduce::Sum(at, bytes, data<short>(), ints, 9);
  DeviceSegmentedReduce::Sum(at, bytes, ints, ints, 9, counting, counting);
  DeviceSegmentedReduce::Sum(at, bytes, ints, ints, 9, ints, longs);
#if CUB_VERSION >= 300200
  using cuda::execution::require;
  DeviceReduce::Sum(data<double>(), data<double>(), 9, require(cuda::execution::determinism::gpu_to_gpu));
  DeviceReduce::Sum(data<double>(), data<double>(), 9, require(cuda::execution::determinism::not_guaranteed));
#endif
}

void other_sorts(void* at, size_t& bytes) {
  auto* const keys = data<char>();
  DeviceSegmentedRadixSort::SortKeys(at, bytes, keys, keys, 9, 3, ints, ints);
  DeviceSegmentedRadixSort::SortPairs(at, bytes, keys, keys, data<geo::Cell>(), data<geo::Cell>(), 9, 3, ints, ints);
  cub::DeviceRadixSort::SortKeys(at, bytes, keys, keys, 9);
}

void through_thrust() {
  const thrust::device_ptr<unsigned> items;
  thrust::inclusive_scan_by_key(thrust::device, items, items + 9, items, items);
  thrust::unique(thrust::device, items, items + 9);
  thrust::unique_by_key(thrust::device, items, items + 9, items);
  thrust::reduce(thrust::device, items, items + 9);
}
