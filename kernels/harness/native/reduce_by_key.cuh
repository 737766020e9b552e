#pragma once

#include "entry.cuh"

#include <primtune/detail/native_op.cuh>
#include <primtune/native/reduce_by_key.cuh>

namespace primtune::native {

template <class Key, class Value, class Op> struct reduce_by_key_call {
  using Job = ReduceByKey<Key, Value, detail::native_op_t<Op, Value>, int, unsigned>;
  __device__ static Job job(BufferList buffers, unsigned items) {
    return {buffers.as<Key>(0),   buffers.as<Value>(1), buffers.as<Key>(2),
            buffers.as<Value>(3), buffers.as<int>(4),   items};
  }
};

} // namespace primtune::native
