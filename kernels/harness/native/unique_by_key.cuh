#pragma once

#include "entry.cuh"

#include <primtune/native/selection/jobs.cuh>

namespace primtune::native {

template <class Key, class Value, class Offset = offset32> struct unique_by_key_call {
  __device__ static auto job(BufferList buffers, u64 items) {
    return selection::unique_by_key_job<item_t<Key>, item_t<Value>>(
        operand<Key>::input(buffers.at[0], items), operand<Value>::input(buffers.at[1], items),
        operand<Key>::output(buffers.at[2]), operand<Value>::output(buffers.at[3]), static_cast<int*>(buffers.at[4]),
        ::cuda::std::equal_to<>{}, static_cast<unsigned_count_t<Offset>>(items));
  }
};

} // namespace primtune::native
