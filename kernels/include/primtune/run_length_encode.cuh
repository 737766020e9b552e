// The encode and non-trivial-runs rows, for callers that pass them to CUB themselves.
#pragma once

#include "detail/hide_macros.cuh"

#include "detail/hub.cuh"
#include "detail/selector.cuh"
#include "tuning_run_length_encode.cuh"

#include PRIMTUNE_ENCODE_TUNING_HEADER
#include PRIMTUNE_RUNS_TUNING_HEADER

namespace primtune::detail {

// An item count that may not fit an int takes CUB's streaming path, which is what offset64 measures.
template <class Offset> using run_offset_t = if_t<::cuda::std::is_same_v<Offset, int>, offset32, offset64>;

} // namespace primtune::detail

namespace primtune::encode {

template <template <class...> class Tunings, class Key, class Length, class Offset>
using lookup = Tunings<detail::canonical_t<Key>, detail::canonical_t<Length>, detail::run_offset_t<Offset>>;

template <class Key, class Length, class Offset> using rows = lookup<tunings, Key, Length, Offset>;

template <class Key, class Length, class Offset = int>
using policy_hub = detail::hub<cub::detail::rle::encode::policy_hub<Length, Key>, rows<Key, Length, Offset>>;

#if PRIMTUNE_CCCL_HAS_SELECTORS
template <class Key, class Length, class Offset = int>
using selector =
    detail::selector<cub::detail::rle::encode::policy_selector_from_types<Length, Key>, rows<Key, Length, Offset>>;
#endif

} // namespace primtune::encode

namespace primtune::non_trivial_runs {

template <template <class...> class Tunings, class Key, class Length, class Offset>
using lookup = Tunings<detail::canonical_t<Key>, detail::canonical_t<Length>, detail::run_offset_t<Offset>>;

template <class Key, class Length, class Offset> using rows = lookup<tunings, Key, Length, Offset>;

template <class Key, class Length, class Offset = int>
using policy_hub = detail::hub<cub::detail::rle::non_trivial_runs::policy_hub<Length, Key>, rows<Key, Length, Offset>>;

#if PRIMTUNE_CCCL_HAS_SELECTORS
template <class Key, class Length, class Offset = int>
using selector = detail::selector<cub::detail::rle::non_trivial_runs::policy_selector_from_types<Length, Key>,
                                  rows<Key, Length, Offset>>;
#endif

} // namespace primtune::non_trivial_runs

#include "detail/restore_macros.cuh"
