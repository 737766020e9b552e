// How a grid of tiles is launched. The headers and the tuner, which launches its JIT builds itself, both follow it.
#pragma once

namespace primtune::native {

inline constexpr unsigned clearing_threads = 128;

// An empty input has one, which writes the count of runs.
constexpr unsigned long long tiles_for(unsigned long long items, unsigned long long tile) {
  return items == 0 ? 1 : ((items - 1) / tile) + 1;
}

// With room to align the entries.
constexpr unsigned long long storage_for(unsigned long long tiles, unsigned long long entry_bytes) {
  return (tiles + 1) * entry_bytes;
}

constexpr unsigned long long gap_before_entries(unsigned long long storage, unsigned long long entry_bytes) {
  return entry_bytes - (storage % entry_bytes);
}

// One tile has no states to clear, and a cluster clears its own. Otherwise a small kernel does that first.
struct LaunchShape {
  bool is_one_cluster = false;
  unsigned clearing_blocks = 0;
  bool overlaps_clearing = false; // the tiles load and fold their items meanwhile
};

// `arch` is the code's, as in __CUDA_ARCH__: code for an older one does not wait, whatever card runs it.
constexpr LaunchShape launch_shape(unsigned tiles, int arch) {
  constexpr unsigned largest_portable_cluster = 8;
  if (tiles == 1) {
    return {};
  }
  if (arch >= 900 && tiles <= largest_portable_cluster) {
    return {true};
  }
  return {false, ((tiles - 1) / clearing_threads) + 1, arch >= 900};
}

} // namespace primtune::native
