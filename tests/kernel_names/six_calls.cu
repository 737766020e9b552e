// One call of each operation in assorted.cu, for tests/consumers/inspect_test.cpp to give a row.
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_select.cuh>

namespace consumer {

namespace cub = CUB_NS_QUALIFIER;

void six_calls(void* at, size_t& bytes, int* ints, char* chars, cub::KeyValuePair<int, int>* pairs) {
  cub::DeviceScan::InclusiveSumByKey(at, bytes, ints, ints, ints, 9);
  cub::DeviceSelect::Unique(at, bytes, ints, ints, ints, 9);
  cub::DeviceSelect::UniqueByKey(at, bytes, ints, ints, ints, ints, ints, 9);
  cub::DeviceReduce::Sum(at, bytes, ints, ints, 9);
  cub::DeviceSegmentedReduce::ArgMax(at, bytes, ints, pairs, 9, ints, ints);
  cub::DeviceSegmentedRadixSort::SortPairsDescending(at, bytes, chars, chars, ints, ints, 9, 3, ints, ints);
}

} // namespace consumer
