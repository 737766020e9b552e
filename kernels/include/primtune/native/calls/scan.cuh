// The arguments of CUB's call, in its order, as a native job.
#pragma once

#include "../../detail/native_op.cuh"
#include "../scan.cuh"
#include "single_pass.cuh"

namespace primtune::native::scan {

struct job {
  static constexpr Queueing cubs_queueing = PRIMTUNE_CCCL_SCAN_OVERLAPS ? Queueing::overlapped : Queueing::in_turn;

  template <class Offset, class T, class Op, class Init>
  static auto of(Offset items, const T* in, T* out, Op /*op*/, Init initial) {
    if constexpr (::cuda::std::is_same_v<Init, cub::NullType>) {
      return Scan<T, detail::native_op_t<Op, T>, Inclusive, Offset>{in, out, {}, items};
    } else {
      return Scan<T, detail::native_op_t<Op, T>, Init, Offset>{in, out, initial, items};
    }
  }
};

} // namespace primtune::native::scan
