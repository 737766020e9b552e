#pragma once

#include "library.cuh"

#include <cub/device/device_reduce.cuh>

namespace primtune {

template <class Key, class Value, class Op, class Offset>
cudaError_t call_reduce_by_key(const OperationCall& call, void* storage, size_t& bytes, cudaStream_t stream) {
  return cub::DeviceReduce::ReduceByKey(storage, bytes, static_cast<const Key*>(call.buffers[0]),
                                        static_cast<Key*>(call.buffers[2]), static_cast<const Value*>(call.buffers[1]),
                                        static_cast<Value*>(call.buffers[3]), static_cast<int*>(call.buffers[4]), Op{},
                                        static_cast<item_count_t<Offset>>(call.items), stream);
}

} // namespace primtune
