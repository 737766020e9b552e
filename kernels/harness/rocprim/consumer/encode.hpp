#pragma once

#include "library.hpp"

#include <rocprim/device/device_run_length_encode.hpp>

namespace primtune {

template <class Key, class Length>
hipError_t call_encode(const OperationCall& call, void* storage, size_t& bytes, hipStream_t stream) {
  return rocprim::run_length_encode(storage, bytes, static_cast<const Key*>(call.buffers[0]),
                                    static_cast<unsigned>(call.items), static_cast<Key*>(call.buffers[1]),
                                    static_cast<Length*>(call.buffers[2]), static_cast<int*>(call.buffers[3]), stream);
}

} // namespace primtune
