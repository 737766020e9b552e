// Where a segmented sort's row goes in CUB's policies.
#pragma once

#include "overlay.cuh"
#include "selector.cuh"
#include "sort_row.cuh"

namespace primtune::detail {

template <class StockPolicy, int... Values> struct overlaid<StockPolicy, sort_row<Values...>> : StockPolicy {
  using SegmentedPolicy = typename sort_row<Values...>::regular;
  using AltSegmentedPolicy = typename sort_row<Values...>::alternate;
};

#if PRIMTUNE_CCCL_HAS_SELECTORS
template <class Pass, class Policy> __host__ __device__ constexpr void apply_pass(Policy& policy) {
  policy.threads_per_block = Pass::BLOCK_THREADS;
  policy.items_per_thread = Pass::ITEMS_PER_THREAD;
  policy.radix_bits = Pass::RADIX_BITS;
  policy.rank_algorithm = Pass::RANK_ALGORITHM;
  policy.load_algorithm = Pass::LOAD_ALGORITHM;
  policy.load_modifier = Pass::LOAD_MODIFIER;
  policy.scan_algorithm = Pass::SCAN_ALGORITHM;
}

template <int... Values, class Policy>
__host__ __device__ constexpr void apply_row(sort_row<Values...> /*row*/, Policy& policy) {
  auto& [regular, alternate] = policy; // their names differ between versions
  apply_pass<typename sort_row<Values...>::regular>(regular);
  apply_pass<typename sort_row<Values...>::alternate>(alternate);
}
#endif

} // namespace primtune::detail
