#pragma once

#include "entry.cuh"

#include <primtune/native/scan_by_key/job.cuh>

namespace primtune::native {

// Only inclusive scans are searched, and one kernel serves both widths of count.
template <class Key, class Value, class Op, class Form = inclusive, class Offset = offset32> struct scan_by_key_call {
  static_assert(detail::is_same<Form, inclusive>);
  using Folded = folded_t<detail::accumulator_t<item_t<Value>, Op>, Op, input_t<Value>, output_t<Value>>;

  __device__ static auto job(BufferList buffers, u64 items) {
    return scan_by_key_job<item_t<Key>, Folded>(
        operand<Key>::input(buffers.at[0], items), operand<Value>::input(buffers.at[1], items),
        operand<Value>::output(buffers.at[2]), ::cuda::std::equal_to<>{}, Op{}, FromFirstItem{}, items);
  }
};

} // namespace primtune::native
