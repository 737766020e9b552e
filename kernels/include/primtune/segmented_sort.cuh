// The segmented radix sort's rows, for callers that pass them to CUB themselves.
#pragma once

#include "detail/hide_macros.cuh"

#include "detail/sort_policy.cuh"
#include "tuning_segmented_sort.cuh"

#include PRIMTUNE_SORT_TUNING_HEADER

namespace primtune::segmented_sort {

// Order is primtune::ascending or primtune::descending; Offset is the type of the segments' offsets.
template <class Key, class Value, class Order, class Offset>
using rows = tunings<detail::canonical_t<Key>, detail::canonical_t<Value>, Order, detail::offset_width_t<Offset>>;

template <class Key, class Value, class Order, class Offset>
using policy_hub = detail::overlay_hub<PRIMTUNE_SORT_HUB<Key, Value, int>, rows<Key, Value, Order, Offset>>;

#if PRIMTUNE_CCCL_HAS_SELECTORS
template <class Key, class Value, class Order, class Offset>
using selector = detail::selector<cub::detail::segmented_radix_sort::policy_selector_from_types<Key, Value, int>,
                                  rows<Key, Value, Order, Offset>>;
#endif

} // namespace primtune::segmented_sort

#include "detail/restore_macros.cuh"
