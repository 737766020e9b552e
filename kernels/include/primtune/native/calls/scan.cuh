// The types and arguments of CUB's call, in its order, as a native job.
#pragma once

#include "single_pass.cuh"

namespace primtune::native::scan {

template <class In, class Out, class Op, class Init, class Offset, class Accum, class Form,
          class Folded = folded_t<Accum, Op, detail::raw_t<In>, detail::raw_t<Out>>>
struct job : Folding<Op, Accum> {
  static constexpr Queueing cubs_queueing = PRIMTUNE_CCCL_SCAN_OVERLAPS ? Queueing::overlapped : Queueing::in_turn;

  using in_its_class = job<In, Out, Op, Init, Offset, Accum, Form, Accum>;
  using class_rows = tunings<class_of<Accum>, any, any, any>;

  static constexpr bool can_hold_items = can_move<Accum>;

  static auto of(unsigned long long items, detail::raw_t<In> in, detail::raw_t<Out> out, Op op, Init initial) {
    const auto from = [&](auto start) {
      return native::scan_job<Folded>(as_in_cub::iterator<Offset, Folded>(in), as_in_cub::iterator<Offset>(out), op,
                                      start, items);
    };
    if constexpr (detail::are_same<Form, inclusive>) {
      return from(FromFirstItem{});
    } else {
      return from(FromValue<typename Init::value_type, !detail::are_same<Form, exclusive>, Init>{initial});
    }
  }
};

} // namespace primtune::native::scan
