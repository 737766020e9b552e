#pragma once

#include "library.cuh"

#include <cub/device/device_select.cuh>

namespace primtune {

template <class T, class Offset>
cudaError_t call_unique(const OperationCall& call, void* storage, size_t& bytes, cudaStream_t stream) {
  return cub::DeviceSelect::Unique(storage, bytes, static_cast<const T*>(call.buffers[0]),
                                   static_cast<T*>(call.buffers[1]), static_cast<int*>(call.buffers[2]),
                                   static_cast<item_count_t<Offset>>(call.items), stream);
}

} // namespace primtune
