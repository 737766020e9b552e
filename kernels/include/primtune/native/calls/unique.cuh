// The types and arguments of CUB's call, in its order, as a native job.
#pragma once

#include "../selection/jobs.cuh"
#include "single_pass.cuh"

namespace primtune::native::unique {

template <class In, class Out, class Count, class Equality> struct job {
  static constexpr Queueing cubs_queueing = Queueing::in_turn;

  using Key = detail::value_t<In>;
  using in_its_class = job;
  using class_rows = tunings<class_of<Key>, any>;
  using exact_rows = detail::rows_if<detail::counts_equal_runs<Count, Equality, Key>,
                                     tunings<detail::canonical_t<detail::shared_element_t<In, Out>>, offset64>>;

  static constexpr bool can_hold_items = can_move<Key>;

  template <class NoFlags, class NoPredicate>
  static auto of(u64 items, detail::raw_t<In> in, NoFlags /*flags*/, detail::raw_t<Out> out, detail::raw_t<Count> count,
                 NoPredicate /*predicate*/, Equality equality) {
    return selection::unique_job<Key>(as_in_cub::iterator<long, Key>(in), out, count,
                                      as_in_cub::equality<Key>(equality), items);
  }
};

} // namespace primtune::native::unique
