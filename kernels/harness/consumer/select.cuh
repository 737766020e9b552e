#pragma once

#include "../common/predicates.cuh"
#include "library.cuh"

#include <cub/device/device_select.cuh>

namespace primtune {

template <class T, class Offset>
cudaError_t call_select(const OperationCall& call, void* storage, size_t& bytes, cudaStream_t stream) {
  return cub::DeviceSelect::If(storage, bytes, operand<T>::input(call.buffers[0], call.items),
                               operand<T>::output(call.buffers[1]), static_cast<int*>(call.buffers[2]),
                               static_cast<item_count_t<Offset>>(call.items), predicate_t<T>{}, stream);
}

} // namespace primtune
