// All that differs between CCCL versions for the adapters. No other adapter compares version numbers.
#pragma once

#include "gate.cuh"
#include "rows.cuh"

#if !PRIMTUNE_KNOWN_CCCL
#error "primtune: these headers do not know this CCCL version. Regenerate them with a newer primtune."
#endif

#if PRIMTUNE_CCCL < 300
#include <thrust/type_traits/is_contiguous_iterator.h>
#else
#include <thrust/type_traits/unwrap_contiguous_iterator.h>
#endif

// From 3.4 the public API calls dispatch functions that take a policy selector; before, Dispatch* classes with a hub.
#define PRIMTUNE_CCCL_HAS_SELECTORS (PRIMTUNE_CCCL >= 304)

#if PRIMTUNE_CCCL_HAS_SELECTORS
#define PRIMTUNE_ENCODE_TUNING_HEADER <cub/device/dispatch/tuning/tuning_rle_encode.cuh>
#define PRIMTUNE_RUNS_TUNING_HEADER <cub/device/dispatch/tuning/tuning_rle_non_trivial_runs.cuh>
#else
#define PRIMTUNE_ENCODE_TUNING_HEADER <cub/device/dispatch/tuning/tuning_run_length_encode.cuh>
#define PRIMTUNE_RUNS_TUNING_HEADER PRIMTUNE_ENCODE_TUNING_HEADER
#endif

#if PRIMTUNE_CCCL < 300
#define PRIMTUNE_SCAN_HUB_ARGUMENTS(...) __VA_ARGS__, false
#else
#define PRIMTUNE_SCAN_HUB_ARGUMENTS(...) CUB_NS_QUALIFIER::ForceInclusive::No, __VA_ARGS__
#endif

#if PRIMTUNE_CCCL < 300
#define PRIMTUNE_THRUST_FUNCTIONAL THRUST_NS_QUALIFIER
#else
#define PRIMTUNE_THRUST_FUNCTIONAL ::cuda::std
#endif

#if PRIMTUNE_CCCL < 301
#define PRIMTUNE_ENCODE_DISPATCH_HEADER <cub/device/dispatch/dispatch_reduce_by_key.cuh>
#define PRIMTUNE_ENCODE_DISPATCH DispatchReduceByKey
#else
#define PRIMTUNE_ENCODE_DISPATCH_HEADER <cub/device/dispatch/dispatch_streaming_reduce_by_key.cuh>
#define PRIMTUNE_ENCODE_DISPATCH detail::reduce::DispatchStreamingReduceByKey
#endif

#if PRIMTUNE_CCCL_HAS_SELECTORS
#include <cub/detail/delay_constructor.cuh>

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

} // namespace primtune::detail
#endif
