#pragma once

#include "../warp.cuh"
#include "plan.hpp"

namespace primtune::native::reduction {

// Stock's block has a thread for each item of a segment that is no longer, and so folds them in their order.
inline constexpr int longest_in_order = 256;

// What a kernel is compiled with.
template <int Threads, int Piece, int Loads, int Depth, int Warps> struct Shape {
  static_assert(Threads % warp_size == 0 && Threads >= 2 * warp_size && Piece * warp_size >= longest_in_order);
  static_assert(Threads * Depth <= most_parts);

  static constexpr int threads = Threads;
  static constexpr int warps = Threads / warp_size;
  static constexpr int piece = Piece; // the most items of a short segment that one lane takes
  static constexpr int loads = Loads; // the items of a longer one that a lane has on their way at once
  static constexpr int depth = Depth;
  static constexpr int batch = largest_batch(Threads, Depth);
  // Its registers must leave room for so many on a multiprocessor. 0 is no bound.
  static constexpr int resident_blocks = Warps / warps;
};

// Policies that differ only in how they share out the work have one kernel.
template <int Threads, int Piece, int Loads, int Depth, int Warps, int Blocks, int Helpers, int Part> struct Policy {
  static_assert((Part & (Part - 1)) == 0);

  using Kernel = Shape<Threads, Piece, Loads, Depth, Warps>;
  static constexpr Sharing sharing{Threads, Depth, Blocks, Helpers, Part};
};

} // namespace primtune::native::reduction
