// CUB's agents and stock policies under one set of names. All that differs between CCCL versions for the kernels is
// here, and this file is the precompiled header.
#pragma once

#define CCCL_DISABLE_PDL // dependent launch needs the device runtime's header

#include <cub/config.cuh>

#if CUB_VERSION < 300000
#include <iterator>
#endif

#include <cub/agent/agent_reduce_by_key.cuh>
#include <cub/agent/agent_rle.cuh>
#include <cub/agent/agent_scan.cuh>
#include <cub/util_device.cuh>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

// Before 3.2 the tuning headers hold host-only helpers beside the policies. Nothing here calls them.
#if CUB_VERSION < 300200 && defined(__CUDACC_RTC__)
#undef CUB_RUNTIME_FUNCTION
#define CUB_RUNTIME_FUNCTION __device__
#if CUB_VERSION < 300100
CUB_NAMESPACE_BEGIN
namespace detail {
template <class Policy, class = void> struct PolicyWrapper;
template <class Policy> __device__ PolicyWrapper<Policy> MakePolicyWrapper(Policy);
} // namespace detail
CUB_NAMESPACE_END
#endif
#endif

#include <cub/device/dispatch/tuning/tuning_reduce_by_key.cuh>
#include <cub/device/dispatch/tuning/tuning_scan.cuh>
#if CUB_VERSION < 300400
#include <cub/device/dispatch/tuning/tuning_run_length_encode.cuh>
#else
#include <cub/device/dispatch/tuning/tuning_rle_encode.cuh>
#include <cub/device/dispatch/tuning/tuning_rle_non_trivial_runs.cuh>
#endif

#if CUB_VERSION >= 300400
#include <cuda/iterator>
#elif CUB_VERSION >= 300000
#include <thrust/iterator/constant_iterator.h>
#endif

#include <primtune/detail/row.cuh>

namespace primtune::cccl {

#if CUB_VERSION < 300000
// Thrust's iterators do not compile under NVRTC before 3.0; this one reads the same way.
template <class T> struct constant_iterator : ::cuda::std::iterator_traits<const T*> {
  T value;

  __device__ explicit constant_iterator(T constant) : value(constant) {}
  __device__ constant_iterator operator+(int /*distance*/) const { return *this; }
  __device__ T operator[](int /*index*/) const { return value; }
};
#elif CUB_VERSION < 300400
template <class T> using constant_iterator = thrust::constant_iterator<T, int>;
#else
template <class T> using constant_iterator = ::cuda::constant_iterator<T, int>;
#endif

#if CUB_VERSION < 300400
#define PRIMTUNE_SCAN_BOUNDS(THREADS) __launch_bounds__(THREADS)
namespace reduce_by_key_agents = cub::detail::reduce;
#else
#define PRIMTUNE_SCAN_BOUNDS(THREADS) __launch_bounds__(THREADS, 1)
namespace reduce_by_key_agents = cub::detail::reduce_by_key;
#endif

// From 3.1 the keyed agents take a streaming context, which is NullType for 32-bit item counts.
#if CUB_VERSION < 300100
template <class... Parameters> using reduce_by_key_agent = reduce_by_key_agents::AgentReduceByKey<Parameters...>;
template <class... Parameters> using runs_agent = cub::detail::rle::AgentRle<Parameters...>;

template <class Agent, class... Arguments> __device__ Agent make_keyed_agent(Arguments&&... arguments) {
  return Agent(arguments...);
}
#else
template <class... Parameters>
using reduce_by_key_agent = reduce_by_key_agents::AgentReduceByKey<Parameters..., cub::NullType>;
template <class... Parameters> using runs_agent = cub::detail::rle::AgentRle<Parameters..., int, cub::NullType>;

template <class Agent, class... Arguments> __device__ Agent make_keyed_agent(Arguments&&... arguments) {
  return Agent(arguments..., cub::NullType{});
}
#endif

// CUB's default for reduce-by-key is a ninth constructor, which waits on sm_80 alone.
template <class Constructor> struct delay_fields : detail::delay_fields<Constructor> {};
template <unsigned Ns, unsigned L2Ns, unsigned Threshold>
struct delay_fields<cub::detail::reduce_by_key_delay_constructor_t<Ns, L2Ns, Threshold>>
    : detail::if_t<CUB_PTX_ARCH == 800, detail::delay_values<1, Ns, L2Ns>, detail::delay_values<0, 0, L2Ns>> {};

template <class Constructor, int Threads, int Items, int Load, int Modifier, int Scan, int Store>
using stock_row = detail::row<0, Threads, Items, Load, Modifier, Scan, delay_fields<Constructor>::kind,
                              delay_fields<Constructor>::ns, delay_fields<Constructor>::l2_ns, Store>;

#if CUB_VERSION < 300400

template <class Policy, int Store = 0>
using row_of = stock_row<typename Policy::detail::delay_constructor_t, Policy::BLOCK_THREADS, Policy::ITEMS_PER_THREAD,
                         Policy::LOAD_ALGORITHM, Policy::LOAD_MODIFIER, Policy::SCAN_ALGORITHM, Store>;

template <class T, class Op, class Accum, class Offset,
          class Policy =
              typename cub::detail::scan::policy_hub<T, T, Accum, Offset, Op>::MaxPolicy::ActivePolicy::ScanPolicyT>
using stock_scan = row_of<Policy, Policy::STORE_ALGORITHM>;

template <class Key, class Op, class Accum>
using stock_reduce_by_key = row_of<
    typename cub::detail::reduce_by_key::policy_hub<Op, Accum, Key>::MaxPolicy::ActivePolicy::ReduceByKeyPolicyT>;

template <class Key, class Length>
using stock_encode =
    row_of<typename cub::detail::rle::encode::policy_hub<Length, Key>::MaxPolicy::ActivePolicy::ReduceByKeyPolicyT>;

template <class Key, class Length,
          class Policy = typename cub::detail::rle::non_trivial_runs::policy_hub<
              Length, Key>::MaxPolicy::ActivePolicy::RleSweepPolicyT>
using stock_runs = row_of<Policy, Policy::STORE_WARP_TIME_SLICING>;

#else

// The look-back settings are a member of scan's policy in 3.4, and of every policy from 3.5.
template <class Policy>
__device__ constexpr auto lookback_of(Policy policy, int /*preferred*/) -> decltype(policy.lookback) {
  return policy.lookback;
}
template <class Policy> __device__ constexpr Policy lookback_of(Policy policy, long /*fallback*/) { return policy; }

template <class Selector> struct selected {
  static constexpr auto policy = lookback_of(Selector{}(::cuda::compute_capability{CUB_PTX_ARCH / 10}), 0);
  static_assert(policy.threads_per_block > 0, "on this architecture, this CCCL does not use a look-back kernel");
#if CUB_VERSION < 300500
  static constexpr auto delay = policy.delay_constructor;
#else
  static constexpr auto delay = policy.lookback_delay;
#endif
  template <int Store = 0>
  using row = stock_row<cub::detail::delay_constructor_t<delay.kind, delay.delay, delay.l2_write_latency>,
                        policy.threads_per_block, policy.items_per_thread, policy.load_algorithm, policy.load_modifier,
                        policy.scan_algorithm, Store>;
};

template <class T, class Op, class Accum, class Offset,
          class Stock = selected<cub::detail::scan::policy_selector_from_types<const T*, T*, Accum, Offset, Op>>>
using stock_scan = typename Stock::template row<Stock::policy.store_algorithm>;

template <class Key, class Op, class Accum>
using stock_reduce_by_key =
    typename selected<cub::detail::reduce_by_key::policy_selector_from_types<Op, Accum, Key>>::template row<>;

template <class Key, class Length>
using stock_encode =
    typename selected<cub::detail::rle::encode::policy_selector_from_types<Length, Key>>::template row<>;

template <class Key, class Length,
          class Stock = selected<cub::detail::rle::non_trivial_runs::policy_selector_from_types<Length, Key>>>
using stock_runs = typename Stock::template row<Stock::policy.store_with_time_slicing>;

#endif

} // namespace primtune::cccl
