// Rows as a CUB policy selector: a row on exactly its architecture, and CUB's own choice on any other.
#pragma once

#include "cccl.cuh"

#if PRIMTUNE_CCCL_HAS_SELECTORS
namespace primtune::detail {

template <class Row, class Lookback>
__host__ __device__ constexpr auto set_store(Lookback& lookback) -> decltype(void(lookback.store_algorithm)) {
  lookback.store_algorithm = Row::STORE_ALGORITHM;
}
template <class Row, class Lookback>
__host__ __device__ constexpr auto set_store(Lookback& lookback) -> decltype(void(lookback.store_with_time_slicing)) {
  lookback.store_with_time_slicing = Row::STORE_WARP_TIME_SLICING;
}
template <class Row, class... Lookback> __host__ __device__ constexpr void set_store(Lookback&... /*no store*/) {}

template <class Row, class Policy> __host__ __device__ constexpr void apply_row(Policy& policy) {
  auto& lookback = select_lookback(policy, 0);
  lookback.threads_per_block = Row::BLOCK_THREADS;
  lookback.items_per_thread = Row::ITEMS_PER_THREAD;
  lookback.load_algorithm = Row::LOAD_ALGORITHM;
  lookback.load_modifier = Row::LOAD_MODIFIER;
  lookback.scan_algorithm = Row::SCAN_ALGORITHM;
  set_store<Row>(lookback);
  set_delay<typename Row::detail::delay_constructor_t>(lookback);
}

template <class StockSelector, class Rows> struct selector;

template <class StockSelector, class... Rows> struct selector<StockSelector, rows<Rows...>> {
  using policy_type = decltype(StockSelector{}(::cuda::compute_capability{}));

  __host__ __device__ constexpr policy_type operator()(::cuda::compute_capability capability) const {
    policy_type policy = StockSelector{}(capability);
    ((capability.get() * 10 == Rows::arch ? apply_row<Rows>(policy) : void()), ...);
    return policy;
  }
};

} // namespace primtune::detail
#endif
