#pragma once

#include "../common/types.cuh"
#include "library.cuh"

#include <cub/device/device_segmented_radix_sort.cuh>
#include <primtune/detail/sort_row.cuh>

namespace primtune {

// The call's tiles are its segments.
template <class Key, class Value, class Order, class Offset>
cudaError_t call_segmented_sort(const OperationCall& call, void* storage, size_t& bytes, cudaStream_t stream) {
  using cub::DeviceSegmentedRadixSort;
  const auto* keys = static_cast<const Key*>(call.buffers[0]);
  const auto* values = static_cast<const Value*>(call.buffers[1]);
  const auto* begins = static_cast<const item_count_t<Offset>*>(call.buffers[2]);
  const auto* ends = begins == nullptr ? nullptr : begins + 1;
  auto* sorted_keys = static_cast<Key*>(call.buffers[3]);
  auto* sorted_values = static_cast<Value*>(call.buffers[4]);
  const auto items = static_cast<int>(call.items);
  constexpr int bits = 8 * sizeof(Key);
  if constexpr (detail::is_same<Order, ascending>) {
    return DeviceSegmentedRadixSort::SortPairs(storage, bytes, keys, sorted_keys, values, sorted_values, items,
                                               call.tiles, begins, ends, 0, bits, stream);
  } else {
    return DeviceSegmentedRadixSort::SortPairsDescending(storage, bytes, keys, sorted_keys, values, sorted_values,
                                                         items, call.tiles, begins, ends, 0, bits, stream);
  }
}

} // namespace primtune
