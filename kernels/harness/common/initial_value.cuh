#pragma once

#include "types.cuh"

namespace primtune {

// What exclusive scans start from. It is no identity, so dropping it shows, and it soon gives way to the input.
// For a user's type or operator it is given.
template <class T, class Op> __host__ __device__ T initial_value_of(const void* given) {
  if constexpr (detail::is_known<T, Op>) {
    constexpr float high = sizeof(T) <= 2 ? 117 : 8388605;
    constexpr float value = detail::is_same<Op, minimum> ? high : 3;
    return static_cast<T>(value);
  } else {
    T value;
    memcpy(static_cast<void*>(&value), given, sizeof(T));
    return value;
  }
}

} // namespace primtune
