#pragma once

#include "../common/initial_value.cuh"
#include "library.cuh"

#include <cub/device/device_segmented_reduce.cuh>
#include <primtune/detail/reduce_row.cuh>

namespace primtune {

// The call's tiles are its segments. Sum, Min and Max run the kernel that Reduce does.
template <class T, class Op, class Offset>
cudaError_t call_segmented_reduce(const OperationCall& call, void* storage, size_t& bytes, cudaStream_t stream) {
  using cub::DeviceSegmentedReduce;
  const auto* in = static_cast<const T*>(call.buffers[0]);
  const auto* begins = static_cast<const item_count_t<Offset>*>(call.buffers[1]);
  const auto* ends = begins == nullptr ? nullptr : begins + 1;
  auto* out = static_cast<detail::total_t<T, Op>*>(call.buffers[2]);
  if constexpr (detail::is_same<Op, argmin>) {
    return DeviceSegmentedReduce::ArgMin(storage, bytes, in, out, call.tiles, begins, ends, stream);
  } else if constexpr (detail::is_same<Op, argmax>) {
    return DeviceSegmentedReduce::ArgMax(storage, bytes, in, out, call.tiles, begins, ends, stream);
  } else {
    return DeviceSegmentedReduce::Reduce(storage, bytes, in, out, call.tiles, begins, ends, Op{},
                                         initial_value_of<T, Op>(call.initial), stream);
  }
}

} // namespace primtune
