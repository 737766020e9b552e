// How a unique by key is known to its own rows. calls.cuh says what a key may hold.
#pragma once

#include "calls.cuh"

namespace primtune::own {

template <class Keys, class Values, class Unique, class Kept, class Count, class Equality, class Offset>
struct unique_by_key_call {
  using job = PRIMTUNE_JOB(unique_by_key, Keys, Values, Unique, Kept, Count, Equality, Offset);
  using Key = detail::value_t<Keys>;
  using Value = detail::value_t<Values>;

  static constexpr u64 key =
      own::mixed(unique_by_key_api, sizeof(Offset), item_kind<Key>, item_kind<Value>, iterator_kind<Keys>,
                 iterator_kind<Values>, iterator_kind<Unique>, iterator_kind<Kept>, operator_kind<Equality, Key>);
};

template <class Keys, class Values, class Unique, class Kept, class Count, class... Rest> struct unique_by_key {
  using type = unique_by_key_call<detail::raw_t<Keys>, detail::raw_t<Values>, detail::raw_t<Unique>,
                                  detail::raw_t<Kept>, detail::raw_t<Count>, Rest...>;
};

} // namespace primtune::own
