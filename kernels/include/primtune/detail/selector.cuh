// Rows as a CUB policy selector: a row on exactly its architecture, and CUB's own choice on any other.
#pragma once

#include "cccl.cuh"

#if PRIMTUNE_CCCL_HAS_REDUCE_SELECTORS
namespace primtune::detail {

#if PRIMTUNE_CCCL_HAS_SELECTORS
template <class Row, class Lookback>
__host__ __device__ constexpr auto set_store(Lookback& lookback) -> decltype(void(lookback.store_algorithm)) {
  lookback.store_algorithm = Row::STORE_ALGORITHM;
}
template <class Row, class Lookback>
__host__ __device__ constexpr auto set_store(Lookback& lookback) -> decltype(void(lookback.store_with_time_slicing)) {
  lookback.store_with_time_slicing = Row::STORE_WARP_TIME_SLICING;
}
template <class Row, class... Lookback> __host__ __device__ constexpr void set_store(Lookback&... /*no store*/) {}

// Rows are measured without it.
template <class Lookback>
__host__ __device__ constexpr auto drop_prefetch(Lookback& lookback) -> decltype(void(lookback._load_prefetch)) {
  lookback._load_prefetch = decltype(lookback._load_prefetch)::none;
}
template <class... Lookback> __host__ __device__ constexpr void drop_prefetch(Lookback&... /*no prefetch*/) {}

// The other kinds of row have overloads of their own.
template <int... Values, class Policy>
__host__ __device__ constexpr void apply_row(row<Values...> /*row*/, Policy& policy) {
  using Row = row<Values...>;
  auto& lookback = select_lookback(policy, 0);
  lookback.threads_per_block = Row::BLOCK_THREADS;
  lookback.items_per_thread = Row::ITEMS_PER_THREAD;
  lookback.load_algorithm = Row::LOAD_ALGORITHM;
  lookback.load_modifier = Row::LOAD_MODIFIER;
  lookback.scan_algorithm = Row::SCAN_ALGORITHM;
  set_store<Row>(lookback);
  set_delay<typename Row::detail::delay_constructor_t>(lookback);
  drop_prefetch(lookback);
}
#endif

template <class StockSelector, class Rows> struct selector;

template <class StockSelector, class... Rows> struct selector<StockSelector, rows<Rows...>> {
  using policy_type = decltype(StockSelector{}(architecture{}));

  __host__ __device__ constexpr policy_type operator()(architecture target) const {
    policy_type policy = StockSelector{}(target);
    ((number_of(target) == Rows::arch ? apply_row(Rows{}, policy) : void()), ...);
    return policy;
  }
};

// A selector is not told the size of a call.
template <class StockSelector, int From, class Rows>
struct selector<StockSelector, from_size<From, Rows>> : selector<StockSelector, Rows> {};

} // namespace primtune::detail
#endif
