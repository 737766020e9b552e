// The unique and unique-by-key rows, for callers that pass them to CUB themselves.
#pragma once

#include "detail/hide_macros.cuh"

#include "detail/hub.cuh"
#include "detail/selector.cuh"
#include "tuning_unique.cuh"

#include <cub/device/dispatch/tuning/tuning_select_if.cuh>
#include <cub/device/dispatch/tuning/tuning_unique_by_key.cuh>

namespace primtune::unique {

// CUB has one kernel for any item count, which it takes in parts that an int can count.
template <class T> using rows = tunings<detail::canonical_t<T>, offset64>;

template <class T>
using policy_hub =
    detail::hub<cub::detail::select::policy_hub<T, cub::NullType, int, false, PRIMTUNE_PLAIN_SELECTION>, rows<T>>;

#if PRIMTUNE_CCCL_HAS_SELECTORS
template <class T>
using selector = detail::selector<
    cub::detail::select::policy_selector_from_types<T*, cub::NullType*, T*, i64, PRIMTUNE_PLAIN_SELECTION>, rows<T>>;
#endif

} // namespace primtune::unique

namespace primtune::unique_by_key {

// Offset is the type of the item count.
template <class Key, class Value, class Offset>
using rows = tunings<detail::canonical_t<Key>, detail::canonical_t<Value>, detail::offset_width_t<Offset>>;

template <class Key, class Value, class Offset>
using policy_hub = detail::hub<cub::detail::unique_by_key::policy_hub<Key, Value>, rows<Key, Value, Offset>>;

#if PRIMTUNE_CCCL_HAS_SELECTORS
template <class Key, class Value, class Offset>
using selector =
    detail::selector<cub::detail::unique_by_key::policy_selector_from_types<Key, Value>, rows<Key, Value, Offset>>;
#endif

} // namespace primtune::unique_by_key

#include "detail/restore_macros.cuh"
