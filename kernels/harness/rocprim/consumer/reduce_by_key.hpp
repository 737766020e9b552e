#pragma once

#include "library.hpp"

#include <rocprim/device/device_reduce_by_key.hpp>

namespace primtune {

template <class Key, class Value, class Op>
hipError_t call_reduce_by_key(const OperationCall& call, void* storage, size_t& bytes, hipStream_t stream) {
  return rocprim::reduce_by_key(
      storage, bytes, static_cast<const Key*>(call.buffers[0]), static_cast<const Value*>(call.buffers[1]),
      static_cast<unsigned>(call.items), static_cast<Key*>(call.buffers[2]), static_cast<Value*>(call.buffers[3]),
      static_cast<int*>(call.buffers[4]), detail::functor_t<Op, Value>{}, rocprim::equal_to<Key>{}, stream);
}

} // namespace primtune
