#pragma once

#include "initial_value.cuh"
#include "stand_ins.cuh"

namespace primtune {

// What a reduction starts from. A stand-in starts as the plain sum does whose output it gives.
template <class T, class Op> __host__ __device__ item_t<T> first_total() {
  if constexpr (detail::is_same<T, item_t<T>>) {
    return initial_value_of<T, Op>(nullptr);
  } else {
    using element = typename operand<T>::element;
    const auto start = initial_value_of<element, sum>(nullptr);
    if constexpr (sizeof(item_t<T>) > sizeof(element)) {
      return {{start, start}};
    } else {
      return item_t<T>{start};
    }
  }
}

} // namespace primtune
