#pragma once

#include "../common/first_total.cuh"
#include "../common/segment_bounds.cuh"
#include "library.cuh"

#include <cub/device/device_segmented_reduce.cuh>

namespace primtune {

// A stand-in of a segmented reduction. `call.tiles` is the number of segments.
template <class T, class Op, class Offset>
cudaError_t call_segmented_stand_in(const OperationCall& call, void* storage, size_t& bytes, cudaStream_t stream) {
  const auto begins = segment_bounds<T, Offset>::begins(call.buffers[1]);
  const auto ends = call.buffers[1] == nullptr ? begins : begins + 1;
  return cub::DeviceSegmentedReduce::Reduce(storage, bytes, operand<T>::input(call.buffers[0], call.items),
                                            operand<T>::output(call.buffers[2]), call.tiles, begins, ends, Op{},
                                            first_total<T, Op>(), stream);
}

} // namespace primtune
