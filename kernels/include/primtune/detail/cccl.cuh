// All that differs between CCCL versions for the adapters. No other adapter compares version numbers.
#pragma once

#include "gate.cuh"
#include "rows.cuh"

#ifdef PRIMTUNE_UNSUPPORTED
static_assert(false, PRIMTUNE_UNSUPPORTED);
#endif

#if PRIMTUNE_CCCL < 300
#include <thrust/type_traits/is_contiguous_iterator.h>
#else
#include <thrust/type_traits/unwrap_contiguous_iterator.h>
#endif

// From 3.4 the public API calls dispatch functions that take a policy selector; before, Dispatch* classes with a hub.
#define PRIMTUNE_CCCL_HAS_SELECTORS (PRIMTUNE_CCCL >= 304)
// The reductions changed one version earlier.
#define PRIMTUNE_CCCL_HAS_REDUCE_SELECTORS (PRIMTUNE_CCCL >= 303)

// The type by which a segmented reduce with offsets indexes those and moves its output.
#if PRIMTUNE_CCCL < 304
#define PRIMTUNE_SEGMENT_NUMBER unsigned
#else
#define PRIMTUNE_SEGMENT_NUMBER int
#endif

// From 3.3 each of a scan's kernels may start while the one before it runs. The public API of 3.4 never allows it.
#if PRIMTUNE_CCCL == 303 || PRIMTUNE_CCCL >= 305
#define PRIMTUNE_CCCL_SCAN_OVERLAPS _CCCL_HAS_PDL()
#else
#define PRIMTUNE_CCCL_SCAN_OVERLAPS 0
#endif

// From 3.5 a scan can be asked for a stable order, in a template argument after that which forces it to be inclusive.
#if PRIMTUNE_CCCL < 305
#define PRIMTUNE_SCAN_STABILITY(STABLE)
#else
#define PRIMTUNE_SCAN_STABILITY(STABLE) , STABLE
#endif

#if PRIMTUNE_CCCL_HAS_SELECTORS
#define PRIMTUNE_ENCODE_TUNING_HEADER <cub/device/dispatch/tuning/tuning_rle_encode.cuh>
#define PRIMTUNE_RUNS_TUNING_HEADER <cub/device/dispatch/tuning/tuning_rle_non_trivial_runs.cuh>
#else
#define PRIMTUNE_ENCODE_TUNING_HEADER <cub/device/dispatch/tuning/tuning_run_length_encode.cuh>
#define PRIMTUNE_RUNS_TUNING_HEADER PRIMTUNE_ENCODE_TUNING_HEADER
#endif

#if PRIMTUNE_CCCL < 300
#define PRIMTUNE_SCAN_HUB_ARGUMENTS(FORCE, ...) __VA_ARGS__, FORCE
#define PRIMTUNE_FORCED_INCLUSIVE true
#else
#define PRIMTUNE_SCAN_HUB_ARGUMENTS(FORCE, ...) FORCE, __VA_ARGS__
#define PRIMTUNE_FORCED_INCLUSIVE CUB_NS_QUALIFIER::ForceInclusive::Yes
#endif

// From 3.1 Thrust's unique calls CUB's. In 3.4 its selections still use the class with a hub.
#define PRIMTUNE_THRUST_HAS_UNIQUE_KERNEL (PRIMTUNE_CCCL < 301)
#define PRIMTUNE_CCCL_SELECTS_BY_HUB (PRIMTUNE_CCCL < 305)

// A selection that may be in place, as the arguments of CUB's class and of its hub.
#if PRIMTUNE_CCCL < 300
#define PRIMTUNE_SELECTION_PARAMETER(NAME) bool NAME
#define PRIMTUNE_SELECTION_KIND(NAME) false, NAME
#define PRIMTUNE_SELECTION_HUB_KIND(NAME) NAME, false
#define PRIMTUNE_SELECTS_IN_PLACE(NAME) (NAME)
#define PRIMTUNE_PARTITIONS(NAME) false
#else
#define PRIMTUNE_SELECTION_PARAMETER(NAME) CUB_NS_QUALIFIER::SelectImpl NAME
#define PRIMTUNE_SELECTION_KIND(NAME) NAME
#define PRIMTUNE_SELECTION_HUB_KIND(NAME) NAME
#define PRIMTUNE_SELECTS_IN_PLACE(NAME) ((NAME) == CUB_NS_QUALIFIER::SelectImpl::SelectPotentiallyInPlace)
#define PRIMTUNE_PARTITIONS(NAME) ((NAME) == CUB_NS_QUALIFIER::SelectImpl::Partition)
#endif

// Thrust's functors are aliases of libcu++'s from 3.0, and libcu++ has iterators from 3.1.
#define PRIMTUNE_THRUST_HAS_FUNCTORS (PRIMTUNE_CCCL < 300)
#define PRIMTUNE_CCCL_HAS_ITERATORS (PRIMTUNE_CCCL >= 301)
#if PRIMTUNE_CCCL < 301
#define PRIMTUNE_COUNTING_PARAMETERS class, class, class, class
#else
#define PRIMTUNE_COUNTING_PARAMETERS class, class, class, class, class
#endif

#if PRIMTUNE_CCCL < 301
#define PRIMTUNE_ENCODE_DISPATCH_HEADER <cub/device/dispatch/dispatch_reduce_by_key.cuh>
#define PRIMTUNE_ENCODE_DISPATCH DispatchReduceByKey
#else
#define PRIMTUNE_ENCODE_DISPATCH_HEADER <cub/device/dispatch/dispatch_streaming_reduce_by_key.cuh>
#define PRIMTUNE_ENCODE_DISPATCH detail::reduce::DispatchStreamingReduceByKey
#endif

#if PRIMTUNE_CCCL < 300
#define PRIMTUNE_PLAIN_SELECTION false, false
#define PRIMTUNE_REDUCE_HUB_ARGUMENTS(...) __VA_ARGS__
#define PRIMTUNE_DESCENDING true
#else
#define PRIMTUNE_PLAIN_SELECTION CUB_NS_QUALIFIER::SelectImpl::Select
#define PRIMTUNE_REDUCE_HUB_ARGUMENTS(...) ::primtune::detail::no_transform, __VA_ARGS__
#define PRIMTUNE_DESCENDING CUB_NS_QUALIFIER::SortOrder::Descending
#endif

#if PRIMTUNE_CCCL_HAS_SELECTORS
#define PRIMTUNE_SORT_TUNING_HEADER <cub/device/dispatch/tuning/tuning_segmented_radix_sort.cuh>
#else
#define PRIMTUNE_SORT_TUNING_HEADER <cub/device/dispatch/tuning/tuning_radix_sort.cuh>
#endif

#if PRIMTUNE_CCCL < 303
#define PRIMTUNE_SORT_HUB CUB_NS_QUALIFIER::detail::radix::policy_hub
#else
#define PRIMTUNE_SORT_HUB CUB_NS_QUALIFIER::detail::radix_sort::policy_hub
#endif

// Scan by key's callers spell out all of these in 3.4, with the count's type, and the accumulator alone from 3.5.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#if PRIMTUNE_CCCL < 305
#define PRIMTUNE_SCAN_BY_KEY_PARAMETERS(KEYS, IN, OUT, EQUALITY, OP, INIT, GIVEN, ACCUM)                               \
  class KEYS, class IN, class OUT, class EQUALITY, class OP, class INIT, class, class ACCUM
#define PRIMTUNE_SCAN_BY_KEY_ARGUMENTS(ACCUM, ...) __VA_ARGS__, ACCUM
#else
#define PRIMTUNE_SCAN_BY_KEY_PARAMETERS(KEYS, IN, OUT, EQUALITY, OP, INIT, GIVEN, ACCUM)                               \
  class GIVEN = use_default, class KEYS, class IN, class OUT, class EQUALITY, class OP, class INIT,                    \
        class ACCUM = ::primtune::scan_by_key::accumulator_of<GIVEN, use_default, IN, OP, INIT>
#define PRIMTUNE_SCAN_BY_KEY_ARGUMENTS(ACCUM, ...) ACCUM
#endif
// NOLINTEND(bugprone-macro-parentheses)
// In 3.4 Thrust's scans by key still call the Dispatch* class, though CUB's do not.
#define PRIMTUNE_THRUST_SCANS_BY_KEY_APART (PRIMTUNE_CCCL == 304)
// From 3.5 that class is an alias.
#if PRIMTUNE_CCCL < 305
#define PRIMTUNE_SCAN_BY_KEY_DISPATCH DispatchScanByKey
#else
#define PRIMTUNE_SCAN_BY_KEY_DISPATCH detail::scan_by_key::dispatch_scan_by_key
#endif

// From 3.4 a segmented reduction is told its longest segment, in an argument before the stream.
#if PRIMTUNE_CCCL < 304
#define PRIMTUNE_LONGEST_SEGMENT(...)
#else
#define PRIMTUNE_LONGEST_SEGMENT(...) __VA_ARGS__,
#endif

// From 3.1 segments may be given by one size. In 3.1 and from 3.4, their dispatch is beside that for offsets.
#if PRIMTUNE_CCCL == 301
#define PRIMTUNE_FIXED_SIZE_DISPATCH_HEADER <cub/device/dispatch/dispatch_reduce.cuh>
#elif PRIMTUNE_CCCL == 302 || PRIMTUNE_CCCL == 303
#define PRIMTUNE_FIXED_SIZE_DISPATCH_HEADER <cub/device/dispatch/dispatch_fixed_size_segmented_reduce.cuh>
#elif PRIMTUNE_CCCL >= 304
#define PRIMTUNE_FIXED_SIZE_DISPATCH_HEADER <cub/device/dispatch/dispatch_segmented_reduce.cuh>
#endif

#if PRIMTUNE_CCCL_HAS_REDUCE_SELECTORS
#include <cuda/__device/arch_id.h>
#endif

namespace primtune::detail {

#if PRIMTUNE_CCCL < 301
using no_transform = ::cuda::std::__identity;
using sort_count = int;
#else
using no_transform = ::cuda::std::identity;
using sort_count = ::cuda::std::int64_t;
#endif

#if PRIMTUNE_CCCL < 300
template <class Iterator> using value_t = cub::detail::value_t<Iterator>;
#else
template <class Iterator> using value_t = cub::detail::it_value_t<Iterator>;
#endif
// CUB converts keys to the type of their output before it compares them.
template <class Keys, class Unique> using unique_key_t = cub::detail::non_void_value_t<Unique, value_t<Keys>>;

using segment_count = if_t<(PRIMTUNE_CCCL < 300), int, ::cuda::std::int64_t>;
// The items of a sort by size.
template <class Offset> using sorted_count = if_t<(PRIMTUNE_CCCL < 300), Offset, ::cuda::std::int64_t>;

// What a selector is asked with, and its value of __CUDA_ARCH__.
#if PRIMTUNE_CCCL_HAS_SELECTORS
using architecture = ::cuda::compute_capability;
__host__ __device__ constexpr int number_of(architecture target) { return target.get() * 10; }
#elif PRIMTUNE_CCCL_HAS_REDUCE_SELECTORS
using architecture = ::cuda::arch_id;
__host__ __device__ constexpr int number_of(architecture target) { return static_cast<int>(target) * 10; }
#endif

} // namespace primtune::detail

#if PRIMTUNE_CCCL_HAS_SELECTORS
#include <cub/detail/delay_constructor.cuh>
#include <cuda/std/__execution/env.h>

namespace primtune::detail {

// The look-back settings are a member of scan's policy in 3.4, and of every policy from 3.5.
template <class Policy>
__host__ __device__ constexpr auto select_lookback(Policy& policy, int /*preferred*/) -> decltype((policy.lookback)) {
  policy.algorithm = decltype(policy.algorithm)::lookback;
  return policy.lookback;
}
template <class Policy> __host__ __device__ constexpr Policy& select_lookback(Policy& policy, long /*fallback*/) {
  return policy;
}

template <class Constructor, class Lookback> __host__ __device__ constexpr void set_delay(Lookback& lookback) {
#if PRIMTUNE_CCCL < 305
  lookback.delay_constructor = cub::detail::delay_constructor_policy_from_type<Constructor>;
#else
  lookback.lookback_delay = cub::detail::lookback_delay_policy_from_type<Constructor>;
#endif
}

// Encode passes its selector as it is in 3.4, and inside a converting template from 3.5.
template <class Selector, class Stock> inline constexpr bool wraps = ::cuda::std::is_same_v<Selector, Stock>;
template <template <class> class Wrapper, class Stock> inline constexpr bool wraps<Wrapper<Stock>, Stock> = true;

// The segmented sort takes a selector as it is in 3.4, and from 3.5 in an environment, which is empty for stock.
#if PRIMTUNE_CCCL < 305
template <class Stock> using stock_sort_tuning = Stock;
template <class Selector> using sort_tuning = Selector;
#else
template <class Stock> using stock_sort_tuning = ::cuda::std::execution::env<>;
template <class Selector> using sort_tuning = ::cuda::std::execution::prop<typename Selector::policy_type, Selector>;
#endif

} // namespace primtune::detail
#endif
