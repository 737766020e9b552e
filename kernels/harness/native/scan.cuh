#pragma once

#include "entry.cuh"

#include <primtune/detail/native_op.cuh>
#include <primtune/native/scan.cuh>

namespace primtune::native {

template <class T, class Op> struct scan_call {
  using Job = Scan<T, detail::native_op_t<Op, T>, Inclusive, unsigned>;
  __device__ static Job job(BufferList buffers, unsigned items) {
    return {buffers.as<T>(0), buffers.as<T>(1), {}, items};
  }
};

} // namespace primtune::native
