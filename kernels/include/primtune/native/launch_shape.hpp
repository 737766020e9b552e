// How a grid of tiles is launched. The headers and the tuner, which launches its JIT builds itself, both follow it.
#pragma once

namespace primtune::native {

// What one launch does. The kernel that runs the tiles also clears their states, which spares each call a kernel.
struct GridWork {
  unsigned tiles_to_clear = 0; // if any, the launch does nothing else
  bool is_one_cluster = false;
};

// So few that all start at once, since the tiles cannot start before they have.
constexpr unsigned clearing_blocks(unsigned tiles, unsigned threads) {
  constexpr unsigned most = 64;
  return tiles > most * threads ? most : ((tiles - 1) / threads) + 1;
}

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

// One tile has no states to clear, and a cluster clears its own. Otherwise a small launch does that first.
struct LaunchShape {
  bool is_one_cluster = false;
  bool clears_first = false;
  bool overlaps_clearing = false; // the tiles load and fold their items meanwhile
  bool clearing_overlaps = false; // it may start before the stream's earlier work has ended
};

// All but the first are how CUB queues its own two kernels, in one version or another.
enum class Queueing { fastest, in_turn, overlapped };

// `arch` is the code's, as in __CUDA_ARCH__: code for an older one does not wait, whatever card runs it.
constexpr LaunchShape two_launches(int arch, Queueing queueing) {
  return {false, true, arch >= 900 && queueing != Queueing::in_turn, arch >= 900 && queueing == Queueing::overlapped};
}

constexpr LaunchShape launch_shape(unsigned tiles, int arch, Queueing queueing = Queueing::fastest) {
  constexpr unsigned largest_portable_cluster = 8;
  if (queueing == Queueing::fastest && tiles == 1) {
    return {};
  }
  if (queueing == Queueing::fastest && arch >= 900 && tiles <= largest_portable_cluster) {
    return {true};
  }
  return two_launches(arch, queueing);
}

} // namespace primtune::native
