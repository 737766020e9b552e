// How the calls of CUB's selection kernel, and Thrust's unique, are known to their own rows. calls.cuh says what a key
// may hold.
#pragma once

#include "calls.cuh"

namespace primtune::own {

template <Api Through, class In, class Flags, class Out, class Count, class Predicate, class Equality>
struct selection_call {
  using Item = detail::value_t<In>;
  using Flag = detail::value_t<Flags>;
  static constexpr bool has_flags = !detail::are_same<Flag, cub::NullType>;
  static constexpr bool has_predicate = !detail::are_same<Predicate, cub::NullType>;

  using job = detail::if_t<has_flags, PRIMTUNE_JOB(flagged, In, Flags, Out, Count, Predicate),
                           detail::if_t<has_predicate, PRIMTUNE_JOB(select, In, Out, Count, Predicate),
                                        PRIMTUNE_JOB(unique, In, Out, Count, Equality)>>;

  // The first number keeps these keys apart from those of Thrust's other kernels.
  static constexpr u64 key =
      own::mixed(select_api, Through, has_flags, has_predicate, item_kind<Item>, item_kind<Flag>, iterator_kind<In>,
                 iterator_kind<Flags>, iterator_kind<Out>, detail::are_same<Predicate, detail::no_transform>,
                 operator_kind<Equality, Item>);
};

template <Api Through, class In, class Flags, class Out, class Count, class... Rest> struct selection {
  using type = selection_call<Through, detail::raw_t<In>, detail::raw_t<Flags>, detail::raw_t<Out>,
                              detail::raw_t<Count>, Rest...>;
};

} // namespace primtune::own
