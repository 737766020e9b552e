#pragma once

#include "../common/predicates.cuh"
#include "entry.cuh"

#include <primtune/native/selection/jobs.cuh>

// A JIT build's iterator in the place of Thrust's.
template <class T> struct primtune::detail::kind_of_iterator<primtune::placed<T, primtune::own_place<T>>> {
  using type = counting<T>;
};

namespace primtune::native {

template <class Flag, class T> struct flagged_call {
  __device__ static auto job(BufferList buffers, u64 items) {
    return selection::flagged_job<item_t<Flag>, item_t<T>>(
        operand<Flag>::input(buffers.at[0], items), operand<T>::input(buffers.at[1], items),
        operand<T>::output(buffers.at[2]), static_cast<int*>(buffers.at[3]), predicate_or_t<Flag, selection::IsSet>{},
        items);
  }
};

} // namespace primtune::native
