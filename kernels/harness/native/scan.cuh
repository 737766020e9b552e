#pragma once

#include "../common/initial_value.cuh"
#include "entry.cuh"

namespace primtune::native {

template <class T, class Op, class Form = inclusive, class Offset = offset32> struct scan_call {
  using Folded = folded_t<detail::accumulator_t<item_t<T>, Op>, Op, input_t<T>, output_t<T>>;

  __device__ static auto job(BufferList buffers, u64 items) {
    const auto in = operand<T>::input(buffers.at[0], items);
    const auto out = operand<T>::output(buffers.at[1]);
    if constexpr (detail::is_same<Form, inclusive>) {
      return scan_job<Folded>(in, out, Op{}, FromFirstItem{}, items);
    } else {
      return scan_job<Folded>(in, out, Op{}, FromValue<T, false>{initial_value_of<T, Op>(nullptr)}, items);
    }
  }
};

} // namespace primtune::native
