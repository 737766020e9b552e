#pragma once

#include "../../common/initial_value.cuh"
#include "library.hpp"

#include <rocprim/device/device_scan.hpp>

namespace primtune {

template <class T, class Op, class Form>
hipError_t call_scan(const OperationCall& call, void* storage, size_t& bytes, hipStream_t stream) {
  const auto* in = static_cast<const T*>(call.buffers[0]);
  auto* out = static_cast<T*>(call.buffers[1]);
  if constexpr (detail::is_same<Form, inclusive>) {
    return rocprim::inclusive_scan(storage, bytes, in, out, call.items, detail::functor_t<Op, T>{}, stream);
  } else {
    const auto initial = initial_value_of<T, Op>(call.initial);
    return rocprim::exclusive_scan(storage, bytes, in, out, initial, call.items, detail::functor_t<Op, T>{}, stream);
  }
}

} // namespace primtune
