#pragma once

#include "../common/stand_ins.cuh"
#include "library.cuh"

#include <cub/device/device_select.cuh>

namespace primtune {

template <class Key, class Value, class Offset>
cudaError_t call_unique_by_key_stand_in(const OperationCall& call, void* storage, size_t& bytes, cudaStream_t stream) {
  return cub::DeviceSelect::UniqueByKey(storage, bytes, operand<Key>::input(call.buffers[0], call.items),
                                        operand<Value>::input(call.buffers[1], call.items),
                                        operand<Key>::output(call.buffers[2]), operand<Value>::output(call.buffers[3]),
                                        static_cast<int*>(call.buffers[4]),
                                        static_cast<item_count_t<Offset>>(call.items), stream);
}

} // namespace primtune
