#pragma once

#include "../common/initial_value.cuh"
#include "library.cuh"

#include <cub/device/device_reduce.cuh>

namespace primtune {

// Sum, Min and Max are this call with an initial value of their own, and run the same kernels.
template <class T, class Op, class Offset>
cudaError_t call_reduce(const OperationCall& call, void* storage, size_t& bytes, cudaStream_t stream) {
  return cub::DeviceReduce::Reduce(storage, bytes, static_cast<const T*>(call.buffers[0]),
                                   static_cast<T*>(call.buffers[1]), static_cast<item_count_t<Offset>>(call.items),
                                   Op{}, initial_value_of<T, Op>(call.initial), stream);
}

} // namespace primtune
