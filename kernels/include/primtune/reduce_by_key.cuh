// The reduce-by-key rows, for callers that pass them to CUB themselves.
#pragma once

#include "detail/hide_macros.cuh"

#include "detail/hub.cuh"
#include "detail/selector.cuh"
#include "repeatable/policies.cuh"
#include "tuning_reduce_by_key.cuh"

#include <cub/device/dispatch/tuning/tuning_reduce_by_key.cuh>

namespace primtune::reduce_by_key {

template <template <class...> class Tunings, class Key, class Value, class Op, class Offset>
using lookup = Tunings<detail::canonical_t<Key>, detail::canonical_t<Value>, detail::canonical_op_t<Op, Value>,
                       detail::offset_width_t<Offset>>;

// Offset is the type of the item count.
template <class Key, class Value, class Op, class Offset>
using rows = repeatable::explicit_t<Op, Value, lookup<tunings, Key, Value, Op, Offset>>;

template <class Key, class Value, class Op, class Offset>
using policy_hub = detail::hub<cub::detail::reduce_by_key::policy_hub<Op, detail::accumulator_t<Value, Op>, Key>,
                               rows<Key, Value, Op, Offset>>;

#if PRIMTUNE_CCCL_HAS_SELECTORS
template <class Key, class Value, class Op, class Offset>
using selector =
    detail::selector<cub::detail::reduce_by_key::policy_selector_from_types<Op, detail::accumulator_t<Value, Op>, Key>,
                     rows<Key, Value, Op, Offset>>;
#endif

} // namespace primtune::reduce_by_key

#include "detail/restore_macros.cuh"
