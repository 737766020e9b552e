#pragma once

#include "../common/predicates.cuh"
#include "entry.cuh"

#include <primtune/native/selection/jobs.cuh>

namespace primtune::native {

template <class T> struct select_call {
  __device__ static auto job(BufferList buffers, u64 items) {
    return selection::select_job<item_t<T>>(operand<T>::input(buffers.at[0], items), operand<T>::output(buffers.at[1]),
                                            static_cast<int*>(buffers.at[2]), predicate_or_t<T, selection::IsSet>{},
                                            items);
  }
};

} // namespace primtune::native
