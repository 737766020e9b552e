#pragma once

#include "tile_states.cuh"

namespace primtune::native {

// A thread has `Steps` spans of `Items` neighbouring items. A span is a whole number of 16-byte chunks. A span of keys
// is at most 32, and only run lengths take steps.
template <int Threads, int Items, int Steps = 1, int EntryBytes = sector_bytes, int FirstPauseNs = 0, int PauseNs = 200>
struct Policy {
  static_assert(Threads % warp_size == 0);

  static constexpr int threads = Threads;
  static constexpr int items = Items;
  static constexpr int steps = Steps;
  static constexpr int entry_bytes = EntryBytes;      // of temporary storage for each tile
  static constexpr int first_pause_ns = FirstPauseNs; // before looking back
  static constexpr int pause_ns = PauseNs;            // between looks
  static constexpr unsigned long long tile = 1ULL * Threads * Items * Steps;
};

} // namespace primtune::native
