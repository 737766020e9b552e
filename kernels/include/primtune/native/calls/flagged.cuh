// The types and arguments of CUB's call, in its order, as a native job.
#pragma once

#include "select.cuh"

namespace primtune::native::flagged {

template <class In, class Flags, class Out, class Count, class Predicate> struct job {
  static constexpr Queueing cubs_queueing = Queueing::in_turn;

  using Flag = detail::value_t<Flags>;
  using Item = detail::value_t<In>;
  using in_its_class = job;
  using class_rows = tunings<class_of<Flag>, class_of<Item>, any>;
  using exact_rows = detail::rows_if<detail::is_integer<detail::element_t<Count>> && keeps_set_items<Predicate>,
                                     tunings<detail::canonical_t<detail::compared_t<Flags>>,
                                             detail::canonical_t<detail::values_argument_t<In, Out>>, offset64>>;

  static constexpr bool can_hold_items = can_move<Flag, Item>;

  template <class NoEquality>
  static auto of(u64 items, detail::raw_t<In> in, detail::raw_t<Flags> flags, detail::raw_t<Out> out,
                 detail::raw_t<Count> count, Predicate predicate, NoEquality /*equality*/) {
    return selection::flagged_job<Flag, Item>(as_in_cub::iterator<long, Flag>(flags),
                                              as_in_cub::iterator<long, Item>(in), out, count,
                                              native::selecting(predicate), items);
  }
};

} // namespace primtune::native::flagged
