#pragma once

#include "entry.cuh"

#include <primtune/native/selection/jobs.cuh>

namespace primtune::native {

template <class T> struct unique_call {
  __device__ static auto job(BufferList buffers, u64 items) {
    return selection::unique_job<item_t<T>>(operand<T>::input(buffers.at[0], items), operand<T>::output(buffers.at[1]),
                                            static_cast<int*>(buffers.at[2]), ::cuda::std::equal_to<>{}, items);
  }
};

} // namespace primtune::native
