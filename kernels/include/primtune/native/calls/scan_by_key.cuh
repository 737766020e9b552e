// The types and arguments of CUB's call, in its order, as a native job.
#pragma once

#include "../scan_by_key/job.cuh"
#include "single_pass.cuh"

namespace primtune::native::scan_by_key {

template <class Keys, class In, class Out, class Equality, class Op, class Init, class Offset, class Accum,
          class Folded = folded_t<Accum, Op, detail::raw_t<In>, detail::raw_t<Out>>>
struct job : Folding<Op, Accum, detail::value_t<Keys>> {
  static constexpr Queueing cubs_queueing = Queueing::in_turn;

  using Key = detail::value_t<Keys>;
  using in_its_class = job<Keys, In, Out, Equality, Op, Init, Offset, Accum, Accum>;
  using class_rows = tunings<class_of<Key>, class_of<Accum>, any, any, any>;

  static constexpr bool can_hold_items = can_move<Key, Accum>;

  static auto of(unsigned long long items, detail::raw_t<Keys> keys, detail::raw_t<In> in, detail::raw_t<Out> out,
                 Equality equality, Op op, [[maybe_unused]] Init initial) {
    const auto from = [&](const auto& start) {
      return native::scan_by_key_job<Key, Folded>(as_in_cub::iterator<Offset, Key>(keys),
                                                  as_in_cub::iterator<Offset, Folded>(in),
                                                  as_in_cub::iterator<Offset>(out), as_in_cub::equality<Key>(equality),
                                                  as_in_cub::fold_by_key<Folded>(op), start, items);
    };
    if constexpr (detail::are_same<Init, cub::NullType>) {
      return from(FromFirstItem{});
    } else {
      return from(initial);
    }
  }
};

} // namespace primtune::native::scan_by_key
