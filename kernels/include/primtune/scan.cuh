// The scan rows, for callers that pass them to CUB themselves.
#pragma once

#include "detail/hide_macros.cuh"

#include "detail/hub.cuh"
#include "detail/selector.cuh"
#include "repeatable/policies.cuh"
#include "tuning_scan.cuh"

#include <cub/device/dispatch/tuning/tuning_scan.cuh>

namespace primtune::scan {

template <template <class...> class Tunings, class T, class Op, class Form, class Offset>
using lookup = Tunings<detail::canonical_t<T>, detail::canonical_op_t<Op, T>, Form, detail::offset_width_t<Offset>>;

// Form is primtune::inclusive or primtune::exclusive; Offset is the type of the item count.
template <class T, class Op, class Form, class Offset>
using rows = repeatable::explicit_t<Op, T, lookup<tunings, T, Op, Form, Offset>>;

template <class T, class Op, class Form, class Offset>
using policy_hub = detail::hub<cub::detail::scan::policy_hub<T, T, detail::accumulator_t<T, Op>, Offset, Op>,
                               rows<T, Op, Form, Offset>>;

#if PRIMTUNE_CCCL_HAS_SELECTORS
template <class T, class Op, class Form, class Offset>
using selector =
    detail::selector<cub::detail::scan::policy_selector_from_types<T*, T*, detail::accumulator_t<T, Op>, Offset, Op>,
                     rows<T, Op, Form, Offset>>;
#endif

} // namespace primtune::scan

#include "detail/restore_macros.cuh"
