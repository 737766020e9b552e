// Hands CUB the rows itself. Each call has an iterator that is not contiguous, so no adapter can take a row for it.
#pragma once

#include "launches.hpp"

#include <primtune/reduce.cuh>
#include <primtune/scan_by_key.cuh>
#include <primtune/segmented_sort.cuh>
#include <primtune/unique.cuh>

#include <thrust/iterator/counting_iterator.h>

namespace explicit_use {

namespace rows = primtune;

using Plus = cuda::std::plus<>;
using Equal = cuda::std::equal_to<>;
using Longs = thrust::counting_iterator<long>;
using None = cub::NullType;

template <class Dispatch, class... Arguments> void dispatch(Arguments&&... arguments) {
  size_t bytes = 0;
  Dispatch::Dispatch(nullptr, bytes, arguments..., nullptr);
}

#if CUB_VERSION < 300400
void scans_and_reductions(Longs in, long* out) {
  using ScanHub = rows::scan_by_key::policy_hub<long, long, Plus, rows::inclusive, unsigned>;
  dispatch<cub::DispatchScanByKey<Longs, Longs, long*, Equal, Plus, None, unsigned, long, ScanHub>>(
      in, in, out, Equal{}, Plus{}, None{}, many);
  using UniqueHub = rows::unique::policy_hub<long>;
  dispatch<cub::DispatchSelectIf<Longs, None*, long*, long*, None, Equal, long, PRIMTUNE_PLAIN_SELECTION, UniqueHub>>(
      in, nullptr, out, out, None{}, Equal{}, many);
  using ReduceHub = rows::reduce::policy_hub<long, Plus, unsigned>;
  dispatch<cub::DispatchReduce<Longs, long*, unsigned, Plus, long, long, PRIMTUNE_REDUCE_HUB_ARGUMENTS(ReduceHub)>>(
      in, out, many, Plus{}, 0);
  using SegmentsHub = rows::segmented_reduce::policy_hub<long, Plus, long>;
  dispatch<cub::DispatchSegmentedReduce<Longs, long*, Longs, Longs, long, Plus, long, long, SegmentsHub>>(
      in, out, 9, in, in, Plus{}, 0);
}
#else
using cuda::execution::tune;

bool scans_and_reductions(Longs in, long* out) {
  const rows::scan_by_key::selector<long, long, Plus, rows::inclusive, int> scan;
  const rows::segmented_reduce::selector<long, Plus, long> segments;
  return cub::DeviceScan::InclusiveSumByKey(in, in, out, many, Equal{}, tune(scan)) == cudaSuccess &&
         cub::DeviceSelect::Unique(in, out, out, many, tune(rows::unique::selector<long>{})) == cudaSuccess &&
         cub::DeviceReduce::Sum(in, out, many, tune(rows::reduce::selector<long, Plus, int>{})) == cudaSuccess &&
         cub::DeviceSegmentedReduce::Sum(in, out, 9, in, in, tune(segments)) == cudaSuccess;
}
#endif

// In 3.4 these two take an environment, but not a selector from it.
#if CUB_VERSION < 300500
void pairs(Longs in, long* out) {
  using UniqueHub = rows::unique_by_key::policy_hub<long, long, unsigned>;
  dispatch<cub::DispatchUniqueByKey<Longs, Longs, long*, long*, long*, Equal, unsigned, UniqueHub>>(in, in, out, out,
                                                                                                    out, Equal{}, many);
  using SortHub = rows::segmented_sort::policy_hub<long, long, rows::descending, long>;
  cub::DoubleBuffer<long> both(out, out);
  dispatch<cub::DispatchSegmentedRadixSort<PRIMTUNE_DESCENDING, long, long, Longs, Longs, int, SortHub>>(
      both, both, many, 9, in, in, 0, 64, true);
}
#else
bool pairs(Longs in, long* out) {
  const rows::unique_by_key::selector<long, long, int> unique;
  const rows::segmented_sort::selector<long, long, rows::descending, long> sort;
  return cub::DeviceSelect::UniqueByKey(in, in, out, out, out, many, tune(unique)) == cudaSuccess &&
         cub::DeviceSegmentedRadixSort::SortPairsDescending(out, out, out, out, many, 9, in, in, 0, 64, tune(sort)) ==
             cudaSuccess;
}

// Every field of the new kinds of row, written out a second time in CUB's own terms. A hub holds the row itself.
constexpr cuda::compute_capability hopper{90};
constexpr auto stock = cub::detail::reduce::policy_selector_from_types<long, int, Plus>{}(hopper);
constexpr auto reduction = rows::reduce::selector<long, Plus, int>{}(hopper);
static_assert(reduction.multi_tile == cub::ReducePassPolicy{800, 6, 2, cub::BLOCK_REDUCE_RAKING, cub::LOAD_CS});
static_assert(reduction.single_tile == stock.single_tile);

constexpr auto segments = rows::segmented_reduce::selector<long, Plus, long>{}(hopper);
static_assert(segments.large_reduce.threads_per_block == 864 && segments.medium_reduce.threads_per_block == 864 &&
              segments.small_reduce.threads_per_block == 864);

constexpr auto sort = rows::segmented_sort::selector<long, long, rows::descending, long>{}(hopper);
static_assert(sort.regular_pass == cub::RadixSortDownsweepPolicy{96, 2, cub::BLOCK_LOAD_WARP_TRANSPOSE, cub::LOAD_CG,
                                                                 cub::RADIX_RANK_BASIC, cub::BLOCK_SCAN_RAKING, 5});
static_assert(sort.alternate_pass == cub::RadixSortDownsweepPolicy{32, 3, cub::BLOCK_LOAD_WARP_TRANSPOSE, cub::LOAD_CG,
                                                                   cub::RADIX_RANK_BASIC, cub::BLOCK_SCAN_RAKING, 4});
#endif

} // namespace explicit_use
