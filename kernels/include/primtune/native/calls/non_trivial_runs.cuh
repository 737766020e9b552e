// The types and arguments of CUB's call, in its order, as a native job.
#pragma once

#include "single_pass.cuh"

namespace primtune::native::non_trivial_runs {

template <class Keys, class Offsets, class Lengths, class Count, class Equality, class Offset> struct job {
  static constexpr Queueing cubs_queueing = Queueing::in_turn;

  using Key = detail::value_t<Keys>;
  using Length = cub::detail::non_void_value_t<Lengths, Offset>;
  using in_its_class = job;
  using class_rows = tunings<class_of<Key>, length_class_of<Length>, any>;

  static constexpr bool can_hold_items = can_move<Key>;

  template <class Items>
  static auto of(Items items, detail::raw_t<Keys> keys, detail::raw_t<Offsets> offsets, detail::raw_t<Lengths> lengths,
                 detail::raw_t<Count> count, Equality equality) {
    // In this call CUB too compares copies that may be changed.
    return native::non_trivial_runs_job<Key, Length>(
        as_in_cub::iterator<Offset, Key>(keys), as_in_cub::numbers<Offset>(offsets),
        as_in_cub::iterator<Offset>(lengths), as_in_cub::numbers<Offset>(count), equality, items);
  }
};

} // namespace primtune::native::non_trivial_runs
