// The types and arguments of CUB's call, in its order, as a native job.
#pragma once

#include "../selection/jobs.cuh"
#include "single_pass.cuh"

namespace primtune::native {

// Whether a predicate, or the lack of one, keeps the items that are not zero.
template <class Predicate>
inline constexpr bool keeps_set_items =
    detail::are_same<Predicate, cub::NullType> || detail::are_same<Predicate, detail::no_transform>;

template <class Predicate> auto selecting([[maybe_unused]] Predicate predicate) {
  if constexpr (keeps_set_items<Predicate>) {
    return selection::IsSet{};
  } else {
    return predicate;
  }
}

namespace select {

template <class In, class Out, class Count, class Predicate> struct job {
  static constexpr Queueing cubs_queueing = Queueing::in_turn;

  using Item = detail::value_t<In>;
  using in_its_class = job;
  using class_rows = tunings<class_of<Item>, any>;
  using exact_rows = detail::rows_if<detail::is_integer<detail::element_t<Count>> && keeps_set_items<Predicate>,
                                     tunings<detail::canonical_t<detail::shared_element_t<In, Out>>, offset64>>;

  static constexpr bool can_hold_items = can_move<Item>;

  template <class NoFlags, class NoEquality>
  static auto of(u64 items, detail::raw_t<In> in, NoFlags /*flags*/, detail::raw_t<Out> out, detail::raw_t<Count> count,
                 Predicate predicate, NoEquality /*equality*/) {
    return selection::select_job<Item>(as_in_cub::iterator<long, Item>(in), out, count, native::selecting(predicate),
                                       items);
  }
};

} // namespace select
} // namespace primtune::native
