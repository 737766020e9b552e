#pragma once

#include "array_copy.cuh"

namespace primtune::native {

// The part of the input that is this warp's. In the last tile it may be short or empty.
template <class Policy, class Offset> struct Share {
  static constexpr int warps = Policy::threads / warp_size;
  static constexpr int capacity = warp_size * Policy::items * Policy::steps;

  // The shuffle shows the compiler that the lanes agree on it, which spares each later one a test for divergence.
  int warp = from_lane(static_cast<int>(threadIdx.x / warp_size), 0);
  Offset begin;
  int size;
  bool reaches_the_end;
  int warps_ahead_of_the_end; // of this tile's: those whose shares have items after them

  explicit PRIMTUNE_DEVICE Share(Offset items) {
    // These can pass the largest Offset.
    const auto tile_start = blockIdx.x * Policy::tile;
    const auto start = tile_start + static_cast<unsigned>(warp * capacity);
    begin = start < items ? static_cast<Offset>(start) : items;
    reaches_the_end = items - begin <= capacity;
    size = reaches_the_end ? static_cast<int>(items - begin) : capacity;
    warps_ahead_of_the_end = blockIdx.x + 1 < gridDim.x ? warps : (static_cast<int>(items - tile_start) - 1) / capacity;
  }

  PRIMTUNE_DEVICE bool is_first() const { return blockIdx.x == 0 && warp == 0; }

  // Asks for a later warp's share, so that it need not wait for DRAM. `HeldBytes` is what the kernel keeps of an item.
  template <int HeldBytes, class Iterator> PRIMTUNE_DEVICE void prefetch_ahead(Iterator input, Offset items) const {
    if constexpr (ArrayUnder<Iterator>::exists) {
      constexpr unsigned distance_bytes = 4U << 20U; // from much further, the lines leave the L2 cache unread
      const auto* array = ArrayUnder<Iterator>::of(input);
      constexpr unsigned item_bytes = sizeof(*array) > HeldBytes ? sizeof(*array) : HeldBytes;
      constexpr unsigned ahead = distance_bytes / item_bytes / capacity * capacity;
      if (items - begin >= ahead + capacity) {
        native::prefetch(array + begin + ahead, capacity * static_cast<int>(sizeof(*array)));
      }
    }
  }

  // For a policy of one step: the lanes that `Function` may be applied in, and the items in this lane's span.
  template <class Function> PRIMTUNE_DEVICE int lanes_for() const {
    return is_built_in<Function> ? warp_size : (size + Policy::items - 1) / Policy::items;
  }
  template <class Function> PRIMTUNE_DEVICE int items_for() const {
    return is_built_in<Function> ? Policy::items : size - (lane() * Policy::items);
  }
  template <class Function> PRIMTUNE_DEVICE int warps_for() const {
    return is_built_in<Function> ? warps : warps_ahead_of_the_end;
  }
};

} // namespace primtune::native
