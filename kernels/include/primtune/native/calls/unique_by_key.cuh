// The types and arguments of CUB's call, in its order, as a native job.
#pragma once

#include "../selection/jobs.cuh"
#include "single_pass.cuh"

THRUST_NAMESPACE_BEGIN
namespace detail {
template <class, class> struct wrapped_function;
} // namespace detail
THRUST_NAMESPACE_END

namespace primtune::native::unique_by_key {

// From CCCL 3.5 Thrust wraps the equality, which would hide that it is the keys' own.
template <class Equality, class Key> inline constexpr bool wraps_plain_equality = false;
template <class Equality, class Key>
inline constexpr bool wraps_plain_equality<THRUST_NS_QUALIFIER::detail::wrapped_function<Equality, bool>, Key> =
    detail::is_plain_equality<Equality, Key>;

template <class Keys, class Values, class Unique, class Kept, class Count, class Equality, class Offset> struct job {
  static constexpr Queueing cubs_queueing = Queueing::in_turn;

  using Key = detail::value_t<Keys>;
  using Value = detail::value_t<Values>;
  static constexpr bool is_wrapped = wraps_plain_equality<Equality, Key>;

  using in_its_class = job;
  using class_rows = tunings<class_of<Key>, class_of<Value>, any>;
  using exact_rows = detail::rows_if<
      detail::counts_equal_runs<Count, detail::if_t<is_wrapped, ::cuda::std::equal_to<>, Equality>, Key>,
      tunings<detail::canonical_t<detail::shared_element_t<Keys, Unique>>,
              detail::canonical_t<detail::shared_element_t<Values, Kept>>, detail::offset_width_t<Offset>>>;

  static constexpr bool can_hold_items = can_move<Key, Value>;

  template <class Items>
  static auto of(Items items, detail::raw_t<Keys> keys, detail::raw_t<Values> values, detail::raw_t<Unique> unique,
                 detail::raw_t<Kept> kept, detail::raw_t<Count> count, Equality equality) {
    const auto by = [&](const auto& equal) {
      return selection::unique_by_key_job<Key, Value>(
          as_in_cub::iterator<Offset, Key>(keys), as_in_cub::iterator<Offset, Value>(values),
          as_in_cub::iterator<Offset>(unique), as_in_cub::iterator<Offset>(kept), as_in_cub::numbers<Offset>(count),
          as_in_cub::equality<Key>(equal), items);
    };
    if constexpr (is_wrapped) {
      return by(equality.m_f);
    } else {
      return by(equality);
    }
  }
};

} // namespace primtune::native::unique_by_key
