// A policy in the form that CUB's agents and dispatch layers take.
#pragma once

#include "types.cuh"

#include <cub/agent/single_pass_scan_operators.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cub/thread/thread_load.cuh>

namespace primtune::detail {

// Rows hold CUB's enumerators as numbers, which must mean the same in every release.
static_assert(cub::BLOCK_LOAD_DIRECT == 0 && cub::BLOCK_LOAD_VECTORIZE == 2 && cub::BLOCK_LOAD_TRANSPOSE == 3 &&
              cub::BLOCK_LOAD_WARP_TRANSPOSE == 4 && cub::BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED == 5);
static_assert(cub::BLOCK_STORE_DIRECT == 0 && cub::BLOCK_STORE_TRANSPOSE == 3 && cub::BLOCK_STORE_WARP_TRANSPOSE == 4 &&
              cub::BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED == 5);
static_assert(cub::LOAD_DEFAULT == 0 && cub::LOAD_CA == 1 && cub::LOAD_CG == 2 && cub::LOAD_CS == 3 &&
              cub::LOAD_LDG == 5);
static_assert(cub::BLOCK_SCAN_RAKING == 0 && cub::BLOCK_SCAN_RAKING_MEMOIZE == 1 && cub::BLOCK_SCAN_WARP_SCANS == 2);

// CUB's delay constructors by number, and back.
template <int Kind, unsigned Ns, unsigned L2Ns> struct delay_of_kind;
template <class Constructor> struct delay_fields;

template <int Kind, unsigned Ns, unsigned L2Ns> struct delay_values {
  static constexpr int kind = Kind;
  static constexpr int ns = Ns;
  static constexpr int l2_ns = L2Ns;
};

template <unsigned Ns, unsigned L2Ns> struct delay_of_kind<0, Ns, L2Ns> {
  using type = cub::detail::no_delay_constructor_t<L2Ns>;
};
template <unsigned L2Ns> struct delay_fields<cub::detail::no_delay_constructor_t<L2Ns>> : delay_values<0, 0, L2Ns> {};

#define PRIMTUNE_DELAY_KIND(KIND, NAME)                                                                                \
  template <unsigned Ns, unsigned L2Ns> struct delay_of_kind<KIND, Ns, L2Ns> {                                         \
    using type = cub::detail::NAME<Ns, L2Ns>;                                                                          \
  };                                                                                                                   \
  template <unsigned Ns, unsigned L2Ns>                                                                                \
  struct delay_fields<cub::detail::NAME<Ns, L2Ns>> : delay_values<KIND, Ns, L2Ns> {}

PRIMTUNE_DELAY_KIND(1, fixed_delay_constructor_t);
PRIMTUNE_DELAY_KIND(2, exponential_backoff_constructor_t);
PRIMTUNE_DELAY_KIND(3, exponential_backoff_jitter_constructor_t);
PRIMTUNE_DELAY_KIND(4, exponential_backoff_jitter_window_constructor_t);
PRIMTUNE_DELAY_KIND(5, exponential_backon_jitter_window_constructor_t);
PRIMTUNE_DELAY_KIND(6, exponential_backon_jitter_constructor_t);
PRIMTUNE_DELAY_KIND(7, exponential_backon_constructor_t);

#undef PRIMTUNE_DELAY_KIND

// Every field is a template argument, so it is part of the kernel's name: kernels of different rows never merge at
// link time, and `primtune verify` can read a row back from a binary.
// Store is the store algorithm for scan, and whether to time-slice for non-trivial runs.
template <int Arch, int Threads, int Items, int Load, int Modifier, int Scan, int Delay, int DelayNs, int L2Ns,
          int Store = 0>
struct row {
  static constexpr int arch = Arch;

  static constexpr int BLOCK_THREADS = Threads;
  static constexpr int ITEMS_PER_THREAD = Items;
  static constexpr auto LOAD_ALGORITHM = static_cast<cub::BlockLoadAlgorithm>(Load);
  static constexpr auto LOAD_MODIFIER = static_cast<cub::CacheLoadModifier>(Modifier);
  static constexpr auto SCAN_ALGORITHM = static_cast<cub::BlockScanAlgorithm>(Scan);
  static constexpr auto STORE_ALGORITHM = static_cast<cub::BlockStoreAlgorithm>(Store);
  static constexpr bool STORE_WARP_TIME_SLICING = Store != 0;

  struct detail {
    using delay_constructor_t = typename delay_of_kind<Delay, DelayNs, L2Ns>::type;
  };
};

} // namespace primtune::detail
