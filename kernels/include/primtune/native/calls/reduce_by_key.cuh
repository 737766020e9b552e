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

  static constexpr bool meets_requirements =
      requirements::can_move<Key, Accum> && requirements::can_share_keys<Keys, Key> &&
      requirements::can_share_out<Values> && requirements::can_index<Unique, Totals> &&
      requirements::can_count_into<Offset, Count>;

  template <class Items, class... Arguments> static auto of(Items items, Arguments... arguments) {
    return native::reduce_by_key_job<Key, Folded>(arguments..., items);
  }
};

} // namespace primtune::native::reduce_by_key
