// Both segmented sorts, of 16-bit keys alone.
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>

cudaError_t sort_twice(void* storage, size_t& bytes, CUB_NS_QUALIFIER::DoubleBuffer<short>& keys, int items,
                       int segments, const int* offsets) {
  const cudaError_t error =
      CUB_NS_QUALIFIER::DeviceSegmentedSort::SortKeys(storage, bytes, keys, items, segments, offsets, offsets + 1);
  return error != cudaSuccess ? error
                              : CUB_NS_QUALIFIER::DeviceSegmentedRadixSort::SortKeys(storage, bytes, keys, items,
                                                                                     segments, offsets, offsets + 1);
}
