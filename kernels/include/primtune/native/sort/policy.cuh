#pragma once

#include "../warp.cuh"
#include "plan.hpp"

namespace primtune::native::sort {

// A segment's length decides what sorts it: counting, a warp's network, one block, or a block for each tile.
template <int Threads, int Items, int Blocks, int LaneItems, int Counted, int WarpItems> struct Policy {
  static_assert(Threads % warp_size == 0 && Threads >= digit_values, "a thread looks after each digit");
  static_assert(LaneItems >= 2 && (LaneItems & (LaneItems - 1)) == 0 && Counted <= 2 * warp_size);
  static_assert(Threads * Items >= warp_size * LaneItems, "a warp and a block would both take some segments");

  static constexpr int threads = Threads;
  static constexpr int items = Items;
  static constexpr int blocks = Blocks;        // that a multiprocessor must have the registers for
  static constexpr int lane_items = LaneItems; // of the largest network
  static constexpr int counted = Counted;      // the longest segment that is sorted by counting
  static constexpr int warp_items = WarpItems; // on average, in the segments that one warp takes
  static constexpr int warps = Threads / warp_size;
  static constexpr int longest_for_a_warp = warp_size * LaneItems;
  static constexpr int tile = Threads * Items;
};

template <class Policy, class Pairs>
inline constexpr Sizes sizes_of{Pairs::key_bytes, Pairs::value_bytes, Policy::longest_for_a_warp, Policy::tile,
                                Policy::warp_items};

} // namespace primtune::native::sort
