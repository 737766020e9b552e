// A segmented radix sort's policy in the form that CUB's agents and dispatch layers take.
#pragma once

#include "row.cuh"

#include <cub/block/block_radix_rank.cuh>

namespace primtune {

struct ascending;
struct descending;

namespace detail {

static_assert(cub::RADIX_RANK_BASIC == 0 && cub::RADIX_RANK_MEMOIZE == 1 && cub::RADIX_RANK_MATCH == 2);

template <int Threads, int Items, int Bits, int Rank, int Load, int Modifier, int Scan> struct sort_pass {
  static constexpr int BLOCK_THREADS = Threads;
  static constexpr int ITEMS_PER_THREAD = Items;
  static constexpr int RADIX_BITS = Bits;
  static constexpr auto RANK_ALGORITHM = static_cast<cub::RadixRankAlgorithm>(Rank);
  static constexpr auto LOAD_ALGORITHM = static_cast<cub::BlockLoadAlgorithm>(Load);
  static constexpr auto LOAD_MODIFIER = static_cast<cub::CacheLoadModifier>(Modifier);
  static constexpr auto SCAN_ALGORITHM = static_cast<cub::BlockScanAlgorithm>(Scan);
};

// Where the digits do not divide a key, the first passes take one bit less. An AltThreads or AltItems of 0 gives those
// the regular passes' value.
template <int Arch, int Threads, int Items, int Bits, int Rank, int Load, int Modifier, int Scan, int AltThreads,
          int AltItems>
struct sort_row {
  static constexpr int arch = Arch;

  using regular = sort_pass<Threads, Items, Bits, Rank, Load, Modifier, Scan>;
  using alternate = sort_pass<AltThreads == 0 ? Threads : AltThreads, AltItems == 0 ? Items : AltItems, Bits - 1, Rank,
                              Load, Modifier, Scan>;
};

} // namespace detail
} // namespace primtune
