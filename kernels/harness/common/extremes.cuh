#pragma once

#include "types.cuh"

namespace primtune {

// The largest finite value, or the lowest. ArgMin and ArgMax give it for an empty segment.
template <class T> __device__ T extreme(bool is_largest) {
  if constexpr (detail::is_integer<T>) {
    constexpr bool is_signed = static_cast<T>(-1) < T{};
    constexpr auto largest = static_cast<T>(~u128{} >> (128 - (8 * sizeof(T)) + (is_signed ? 1 : 0)));
    return is_largest ? largest : static_cast<T>(~largest);
  } else if constexpr (detail::is_same<T, f64>) {
    return is_largest ? 0x1.fffffffffffffp1023 : -0x1.fffffffffffffp1023;
  } else {
    constexpr float of_half = detail::is_same<T, f16> ? 65504.0F : 0x1.fep127F;
    constexpr float largest = detail::is_half<T> ? of_half : 0x1.fffffep127F;
    return static_cast<T>(is_largest ? largest : -largest);
  }
}

} // namespace primtune
