// CUB's radix sort agents as DeviceSegmentedRadixSort::SortPairs instantiates them for 32-bit offsets. Each launch
// sorts by one digit, with a block for each segment.
#pragma once

#include "passes.cuh"

#include <cub/agent/agent_radix_sort_downsweep.cuh>
#include <cub/agent/agent_radix_sort_upsweep.cuh>
#if CUB_VERSION < 300400
#include <cub/device/dispatch/tuning/tuning_radix_sort.cuh>
#else
#include <cub/device/dispatch/tuning/tuning_segmented_radix_sort.cuh>
#endif
#include <primtune/detail/sort_row.cuh>

namespace primtune {

template <class Key, class Value> struct stock_sort {
#if CUB_VERSION < 300400
#if CUB_VERSION < 300300
  using hub = cub::detail::radix::policy_hub<Key, Value, int>;
#else
  using hub = cub::detail::radix_sort::policy_hub<Key, Value, int>;
#endif
  using regular = typename hub::MaxPolicy::ActivePolicy::SegmentedPolicy;
  using alternate = typename hub::MaxPolicy::ActivePolicy::AltSegmentedPolicy;
  using row = detail::sort_row<0, regular::BLOCK_THREADS, regular::ITEMS_PER_THREAD, regular::RADIX_BITS,
                               regular::RANK_ALGORITHM, regular::LOAD_ALGORITHM, regular::LOAD_MODIFIER,
                               regular::SCAN_ALGORITHM, alternate::BLOCK_THREADS, alternate::ITEMS_PER_THREAD>;
#else
  static constexpr auto policies = cub::detail::segmented_radix_sort::policy_selector_from_types<Key, Value, int>{}(
      ::cuda::compute_capability{CUB_PTX_ARCH / 10});
#if CUB_VERSION < 300500
  static constexpr auto regular = policies.segmented;
  static constexpr auto alternate = policies.alt_segmented;
#else
  static constexpr auto regular = policies.regular_pass;
  static constexpr auto alternate = policies.alternate_pass;
#endif
  using row = detail::sort_row<0, regular.threads_per_block, regular.items_per_thread, regular.radix_bits,
                               regular.rank_algorithm, regular.load_algorithm, regular.load_modifier,
                               regular.scan_algorithm, alternate.threads_per_block, alternate.items_per_thread>;
#endif
};

template <class Key, class Value> struct segmented_sort_kernel {
  using stock = typename stock_sort<Key, Value>::row;

  template <class Policy> struct pass {
    using counter = cub::detail::radix_sort::AgentRadixSortUpsweep<Policy, Key, int>;
    using scan = cub::BlockScan<int, Policy::BLOCK_THREADS>;
    using scatterer = cub::detail::radix_sort::AgentRadixSortDownsweep<Policy, false, Key, Value, int>;
    static constexpr int threads = Policy::BLOCK_THREADS;

    union storage {
      typename counter::TempStorage counting;
      typename scan::TempStorage scanning;
      typename scatterer::TempStorage scattering;
    };

    __device__ static void run(storage& shared, const void* keys, void* sorted_keys, const void* values,
                               void* sorted_values, const int* begins, const int* ends, int first_bit, int bits) {
      const int begin = begins[blockIdx.x];
      const int items = ends[blockIdx.x] - begin;
      if (items <= 0) {
        return;
      }
      const Key* own_keys = static_cast<const Key*>(keys) + begin;
      int places[scatterer::BINS_TRACKED_PER_THREAD]; // NOLINT(modernize-avoid-c-arrays): of each digit's first key
      counter digits(shared.counting, own_keys, first_bit, bits);
      digits.ProcessRegion(0, items);
      __syncthreads();
      digits.ExtractCounts(places);
      __syncthreads();
      scan(shared.scanning).ExclusiveSum(places, places);
      __syncthreads();
      scatterer(shared.scattering, places, items, own_keys, static_cast<Key*>(sorted_keys) + begin,
                static_cast<const Value*>(values) + begin, static_cast<Value*>(sorted_values) + begin, first_bit, bits)
          .ProcessRegion(0, items);
    }
  };

  template <class Row> struct with {
    using regular = pass<typename Row::regular>;
    using alternate = pass<typename Row::alternate>;

    union either {
      typename regular::storage first;
      typename alternate::storage second;
    };
    static constexpr int shared_bytes = sizeof(either);
  };
};

} // namespace primtune

#define PRIMTUNE_SHARED_KERNELS

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types
#define PRIMTUNE_SORTING_KERNEL(NAME, PASS)                                                                            \
  extern "C" __global__ void __launch_bounds__(PASS::threads)                                                          \
      NAME(const void* keys, void* sorted_keys, const void* values, void* sorted_values, const int* begins,            \
           const int* ends, int first_bit, int bits) {                                                                 \
    primtune::run_pass<PASS>(keys, sorted_keys, values, sorted_values, begins, ends, first_bit, bits);                 \
  }

#define PRIMTUNE_KERNELS(NAME)                                                                                         \
  PRIMTUNE_SORTING_KERNEL(alternate_##NAME, primtune::NAME::alternate)                                                 \
  PRIMTUNE_SORTING_KERNEL(main_##NAME, primtune::NAME::regular)
// NOLINTEND(bugprone-macro-parentheses)
