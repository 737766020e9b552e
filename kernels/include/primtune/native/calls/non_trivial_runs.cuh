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

  static constexpr bool meets_requirements = requirements::can_move<Key> && requirements::can_share_keys<Keys, Key> &&
                                             requirements::can_index<Offsets, Lengths> &&
                                             requirements::can_count_into<Offset, Offsets, Count>;

  template <class Items, class... Arguments> static auto of(Items items, Arguments... arguments) {
    return native::non_trivial_runs_job<Key, Length>(arguments..., items);
  }
};

} // namespace primtune::native::non_trivial_runs
