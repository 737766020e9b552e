// The scan-by-key rows, for callers that pass them to CUB themselves.
#pragma once

#include "detail/hide_macros.cuh"

#include "detail/hub.cuh"
#include "detail/selector.cuh"
#include "repeatable/policies.cuh"
#include "tuning_scan_by_key.cuh"

#include <cub/device/dispatch/tuning/tuning_scan_by_key.cuh>

namespace primtune::scan_by_key {

// `Values` is `Value` for an array of those, or else the kind of their iterator.
template <template <class...> class Tunings, class Key, class Values, class Value, class Op, class Form, class Offset>
using lookup = Tunings<detail::canonical_t<Key>, detail::canonical_t<Values>, detail::canonical_op_t<Op, Value>, Form,
                       detail::offset_width_t<Offset>>;

// Form is primtune::inclusive or primtune::exclusive; Offset is the type of the item count.
template <class Key, class Value, class Op, class Form, class Offset>
using rows = repeatable::explicit_t<Op, Value, lookup<tunings, Key, Value, Value, Op, Form, Offset>>;

template <class Key, class Value, class Op, class Form, class Offset>
using policy_hub = detail::hub<cub::detail::scan_by_key::policy_hub<Key*, detail::accumulator_t<Value, Op>, Value, Op>,
                               rows<Key, Value, Op, Form, Offset>>;

#if PRIMTUNE_CCCL_HAS_SELECTORS
template <class Key, class Value, class Op, class Form, class Offset>
using selector = detail::selector<
    cub::detail::scan_by_key::policy_selector_from_types<Key, detail::accumulator_t<Value, Op>, Value, Op>,
    rows<Key, Value, Op, Form, Offset>>;
#endif

} // namespace primtune::scan_by_key

#include "detail/restore_macros.cuh"
