// The reduce and segmented-reduce rows, for callers that pass them to CUB themselves.
#pragma once

#include "detail/hide_macros.cuh"

#include "detail/reduce_policy.cuh"
#include "tuning_reduce.cuh"

#include <cub/device/dispatch/tuning/tuning_reduce.cuh>
#if PRIMTUNE_CCCL_HAS_REDUCE_SELECTORS
#include <cub/device/dispatch/tuning/tuning_segmented_reduce.cuh>
#endif

namespace primtune::reduce {

// Offset is the type of the item count.
template <class T, class Op, class Offset>
using rows = tunings<detail::canonical_t<T>, detail::canonical_op_t<Op, T>, detail::offset_width_t<Offset>>;

template <class T, class Op, class Offset>
using policy_hub =
    detail::overlay_hub<cub::detail::reduce::policy_hub<detail::reduced_t<T, Op>, Offset, Op>, rows<T, Op, Offset>>;

#if PRIMTUNE_CCCL_HAS_REDUCE_SELECTORS
template <class T, class Op, class Offset>
using selector = detail::selector<cub::detail::reduce::policy_selector_from_types<detail::reduced_t<T, Op>, Offset, Op>,
                                  rows<T, Op, Offset>>;
#endif

} // namespace primtune::reduce

namespace primtune::segmented_reduce {

// Op may be primtune::argmin or primtune::argmax; Offset is the type of the segments' offsets.
template <class T, class Op, class Offset>
using rows = tunings<detail::canonical_t<T>, detail::canonical_op_t<Op, T>, detail::offset_width_t<Offset>>;

// ArgMin and ArgMax count in an int, whatever the offsets are.
template <class Op, class Offset> using index_t = detail::if_t<detail::finds_index<Op>, int, Offset>;

template <class T, class Op, class Offset>
using policy_hub =
    detail::overlay_hub<cub::detail::reduce::policy_hub<detail::reduced_t<T, Op>, index_t<Op, Offset>, Op>,
                        rows<T, Op, Offset>>;

#if PRIMTUNE_CCCL_HAS_REDUCE_SELECTORS
template <class T, class Op, class Offset>
using selector = detail::selector<
    cub::detail::segmented_reduce::policy_selector_from_types<detail::reduced_t<T, Op>, index_t<Op, Offset>, Op>,
    rows<T, Op, Offset>>;
#endif

} // namespace primtune::segmented_reduce

#include "detail/restore_macros.cuh"
