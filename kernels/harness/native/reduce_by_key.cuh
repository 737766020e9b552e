#pragma once

#include "entry.cuh"

namespace primtune::native {

template <class Key, class Value, class Op, class Offset = offset32> struct reduce_by_key_call {
  using Folded = folded_t<detail::accumulator_t<item_t<Value>, Op>, Op, input_t<Value>, output_t<Value>>;

  __device__ static auto job(BufferList buffers, u64 items) {
    return reduce_by_key_job<item_t<Key>, Folded>(
        operand<Key>::input(buffers.at[0], items), operand<Key>::output(buffers.at[2]),
        operand<Value>::input(buffers.at[1], items), operand<Value>::output(buffers.at[3]),
        static_cast<int*>(buffers.at[4]), ::cuda::std::equal_to<>{}, Op{},
        static_cast<unsigned_count_t<Offset>>(items));
  }
};

} // namespace primtune::native
