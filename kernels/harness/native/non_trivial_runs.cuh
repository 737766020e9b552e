#pragma once

#include "entry.cuh"

namespace primtune::native {

template <class Key, class Length> struct non_trivial_runs_call {
  __device__ static auto job(BufferList buffers, u64 items) {
    return non_trivial_runs_job<item_t<Key>, Length>(
        operand<Key>::input(buffers.at[0], items), static_cast<Length*>(buffers.at[1]),
        static_cast<Length*>(buffers.at[2]), static_cast<int*>(buffers.at[3]), ::cuda::std::equal_to<>{},
        static_cast<u32>(items));
  }
};

} // namespace primtune::native
