// rocPRIM's public API, called as a consumer would.
#pragma once

#include "../../common/arguments.hpp"
#include "../../common/scan_initial_value.cuh"

#include <array>
#include <chrono> // rocPRIM 2.10 uses these two, and leaves them to others
#include <iostream>

#include <rocprim/device/device_reduce_by_key.hpp>
#include <rocprim/device/device_run_length_encode.hpp>
#include <rocprim/device/device_scan.hpp>

namespace primtune {

using stream_type = hipStream_t;

template <class T, class Op, class Form>
hipError_t call_scan(const Call& call, void* storage, size_t& bytes, hipStream_t stream) {
  const auto* in = static_cast<const T*>(call.buffers[0]);
  auto* out = static_cast<T*>(call.buffers[1]);
  if constexpr (detail::is_same<Form, inclusive>) {
    return rocprim::inclusive_scan(storage, bytes, in, out, call.items, detail::functor_t<Op, T>{}, stream);
  } else {
    const auto initial = scan_initial_value<T, Op>(call.initial);
    return rocprim::exclusive_scan(storage, bytes, in, out, initial, call.items, detail::functor_t<Op, T>{}, stream);
  }
}

template <class Key, class Length>
hipError_t call_encode(const Call& call, void* storage, size_t& bytes, hipStream_t stream) {
  return rocprim::run_length_encode(storage, bytes, static_cast<const Key*>(call.buffers[0]),
                                    static_cast<unsigned>(call.items), static_cast<Key*>(call.buffers[1]),
                                    static_cast<Length*>(call.buffers[2]), static_cast<int*>(call.buffers[3]), stream);
}

template <class Key, class Value, class Op>
hipError_t call_reduce_by_key(const Call& call, void* storage, size_t& bytes, hipStream_t stream) {
  return rocprim::reduce_by_key(
      storage, bytes, static_cast<const Key*>(call.buffers[0]), static_cast<const Value*>(call.buffers[1]),
      static_cast<unsigned>(call.items), static_cast<Key*>(call.buffers[2]), static_cast<Value*>(call.buffers[3]),
      static_cast<int*>(call.buffers[4]), detail::functor_t<Op, Value>{}, rocprim::equal_to<Key>{}, stream);
}

} // namespace primtune
