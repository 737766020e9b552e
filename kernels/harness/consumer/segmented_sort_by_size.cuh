#pragma once

#include "segmented_sort.cuh"

#include <cub/device/device_segmented_sort.cuh>

namespace primtune {

// CUB's other segmented sort, which the same size classes serve.
template <class Key, class Value, class Order, class Offset>
cudaError_t call_segmented_sort_by_size(const OperationCall& call, void* storage, size_t& bytes, cudaStream_t stream) {
  const auto sort = [&](auto... arguments) {
    if constexpr (detail::is_same<Order, ascending>) {
      return cub::DeviceSegmentedSort::StableSortPairs(storage, bytes, arguments..., stream);
    } else {
      return cub::DeviceSegmentedSort::StableSortPairsDescending(storage, bytes, arguments..., stream);
    }
  };
  const auto* begins = static_cast<const item_count_t<Offset>*>(call.buffers[2]);
  return sort(static_cast<const Key*>(call.buffers[0]), static_cast<Key*>(call.buffers[3]),
              static_cast<const Value*>(call.buffers[1]), static_cast<Value*>(call.buffers[4]),
              static_cast<int>(call.items), call.tiles, begins, begins == nullptr ? nullptr : begins + 1);
}

} // namespace primtune
