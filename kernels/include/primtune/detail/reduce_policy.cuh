// Where a reduction's row goes in CUB's policies: the pass that reads the input with whole blocks, and no other.
#pragma once

#include "overlay.cuh"
#include "reduce_row.cuh"
#include "selector.cuh"

namespace primtune::detail {

// A segmented reduction compiles its kernel with the first of these and launches it with the second.
template <class StockPolicy, int... Values> struct overlaid<StockPolicy, reduce_row<Values...>> : StockPolicy {
  using ReducePolicy = reduce_row<Values...>;
  using SegmentedReducePolicy = reduce_row<Values...>;
};

#if PRIMTUNE_CCCL_HAS_REDUCE_SELECTORS
// The pass has another name in each policy and version.
template <class Policy>
__host__ __device__ constexpr auto block_pass(Policy& policy, int /*threads*/) -> decltype((policy.reduce)) {
  return policy.reduce;
}
template <class Policy>
__host__ __device__ constexpr auto block_pass(Policy& policy, int /*threads*/) -> decltype((policy.multi_tile)) {
  return policy.multi_tile;
}
template <class Policy>
__host__ __device__ constexpr auto block_pass(Policy& policy, int /*threads*/) -> decltype((policy.segmented_reduce)) {
  return policy.segmented_reduce;
}
// The passes for short segments are in the same kernel, so they must have its block size.
template <class Policy>
__host__ __device__ constexpr auto block_pass(Policy& policy, int threads) -> decltype((policy.large_reduce)) {
  policy.small_reduce.threads_per_block = threads;
  policy.medium_reduce.threads_per_block = threads;
  return policy.large_reduce;
}

template <int... Values, class Policy>
__host__ __device__ constexpr void apply_row(reduce_row<Values...> /*row*/, Policy& policy) {
  using Row = reduce_row<Values...>;
  block_pass(policy, Row::BLOCK_THREADS) = {Row::BLOCK_THREADS, Row::ITEMS_PER_THREAD, Row::VECTOR_LOAD_LENGTH,
                                            Row::BLOCK_ALGORITHM, Row::LOAD_MODIFIER};
}
#endif

} // namespace primtune::detail
