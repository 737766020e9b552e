// How a segmented reduction is known to its own rows. calls.cuh says what a key may hold.
#pragma once

#include "calls.cuh"

namespace primtune::own {

template <class In, class Out, class Begins, class Ends, class Index, class Op, class Init, class Accum>
struct segmented_reduce_call {
  using job = PRIMTUNE_JOB(segmented_reduce, In, Out, Begins, Ends, Index, Op, Init, Accum);

  // It is 0 for the calls that have no class row either.
  static constexpr int width =
      detail::is_integer<Index> && sizeof(Index) <= 8 && !::cuda::std::is_empty_v<Init> ? bytes_of<Accum> : 0;

  static constexpr u64 key =
      own::mixed(segmented_reduce_api, width, sizeof(Index), item_kind<Accum>, iterator_kind<In>, iterator_kind<Out>,
                 iterator_kind<Begins>, iterator_kind<Ends>, operator_kind<Op, Accum>);
};

// It takes what PRIMTUNE_ROWS is given.
template <class In, class Out, class Begins, class Ends, class... Rest> struct segmented_reduce {
  using type =
      segmented_reduce_call<detail::raw_t<In>, detail::raw_t<Out>, detail::raw_t<Begins>, detail::raw_t<Ends>, Rest...>;
};

} // namespace primtune::own
