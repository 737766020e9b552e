#pragma once

#include "entry.cuh"

namespace primtune::native {

template <class Key, class Length> struct encode_call {
  __device__ static auto job(BufferList buffers, u64 items) {
    return reduce_by_key_job<item_t<Key>, Length>(
        operand<Key>::input(buffers.at[0], items), operand<Key>::output(buffers.at[1]),
        operand<constant<Length>>::input(buffers.at[0], items), static_cast<Length*>(buffers.at[2]),
        static_cast<int*>(buffers.at[3]), ::cuda::std::equal_to<>{}, sum{}, static_cast<u32>(items));
  }
};

} // namespace primtune::native
