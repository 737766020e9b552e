// The types and arguments of CUB's call, in its order, as a native job.
#pragma once

#include "single_pass.cuh"

namespace primtune::native::reduce_by_key {

// Thrust compares keys as their input has them, and so gives another `Key`.
template <class Keys, class Unique, class Values, class Totals, class Count, class Equality, class Op, class Offset,
          class Accum, class Key = detail::unique_key_t<Keys, Unique>,
          class Folded = folded_t<Accum, Op, detail::raw_t<Values>, detail::raw_t<Totals>>>
struct job : Folding<Op, Accum, Key> {
  static constexpr Queueing cubs_queueing = Queueing::in_turn;

  using in_its_class = job<Keys, Unique, Values, Totals, Count, Equality, Op, Offset, Accum, Key, Accum>;
  using class_rows =
      detail::if_t<counts_items<Accum, Op, Values>, encode::tunings<class_of<Key>, length_class_of<Accum>, any>,
                   tunings<class_of<Key>, class_of<Accum>, any, any>>;

  static constexpr bool can_hold_items = can_move<Key, Accum>;

  template <class Items>
  static auto of(Items items, detail::raw_t<Keys> keys, detail::raw_t<Unique> unique, detail::raw_t<Values> values,
                 detail::raw_t<Totals> totals, detail::raw_t<Count> count, Equality equality, Op op) {
    return native::reduce_by_key_job<Key, Folded>(
        as_in_cub::iterator<Offset, Key>(keys), as_in_cub::iterator<Offset>(unique),
        as_in_cub::iterator<Offset, Folded>(values), as_in_cub::iterator<Offset>(totals),
        as_in_cub::numbers<Offset>(count), as_in_cub::equality<Key>(equality), as_in_cub::fold_by_key<Folded>(op),
        items);
  }
};

} // namespace primtune::native::reduce_by_key
