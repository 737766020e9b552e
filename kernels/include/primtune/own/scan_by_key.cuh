// How a scan by key is known to its own rows. calls.cuh says what a key may hold.
#pragma once

#include "calls.cuh"

namespace primtune::own {

template <class Keys, class In, class Out, class Equality, class Op, class Init, class Offset, class Accum>
struct scan_by_key_call {
  using job = PRIMTUNE_JOB(scan_by_key, Keys, In, Out, Equality, Op, Init, Offset, Accum);
  using Key = detail::value_t<Keys>;

  static constexpr u64 key =
      own::mixed(scan_by_key_api, sizeof(Offset), item_kind<Key>, item_kind<Accum>, iterator_kind<Keys>,
                 iterator_kind<In>, iterator_kind<Out>, operator_kind<Equality, Key>, operator_kind<Op, Accum>,
                 detail::are_same<Init, cub::NullType>);
};

// It takes what PRIMTUNE_ROWS is given.
template <class Keys, class In, class Out, class... Rest> struct scan_by_key {
  using type = scan_by_key_call<detail::raw_t<Keys>, detail::raw_t<In>, detail::raw_t<Out>, Rest...>;
};

} // namespace primtune::own
