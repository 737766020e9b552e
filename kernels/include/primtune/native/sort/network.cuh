// A bitonic network over the words of a warp.
#pragma once

#include "../warp.cuh"

// NOLINTBEGIN(modernize-avoid-c-arrays): NVRTC has no std::array
namespace primtune::native::sort {

// Each lane has `Count` neighbouring words, so that most steps need no shuffle. A merge first compares each word with
// its mirror image, which lets every run ascend.
template <int Count> struct Network {
  unsigned words[Count];

  PRIMTUNE_DEVICE void sort() {
    sort_own<Count>();
#pragma unroll unrolled_merges
    for (int lanes = 2; lanes <= warp_size; lanes *= 2) {
      across_lanes<Count - 1>(lanes - 1, lanes / 2);
      for (int distance = lanes / 4; distance > 0; distance /= 2) {
        across_lanes<0>(distance, distance);
      }
      merge_own<Count / 2>();
    }
  }

private:
  static constexpr int unrolled_merges = Count <= 4 ? 5 : 1; // larger networks would crowd the instruction cache

  template <int Run> PRIMTUNE_DEVICE void sort_own() {
    if constexpr (Run > 1) {
      sort_own<Run / 2>();
      within_lane<Run - 1>();
      merge_own<Run / 4>();
    }
  }

  template <int Distance> PRIMTUNE_DEVICE void merge_own() {
    if constexpr (Distance > 0) {
      within_lane<Distance>();
      merge_own<Distance / 2>();
    }
  }

  // A word meets the one whose place differs in these bits.
  template <int Flips> PRIMTUNE_DEVICE void within_lane() {
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      if (i < (i ^ Flips)) {
        const unsigned lower = min(words[i], words[i ^ Flips]);
        words[i ^ Flips] = max(words[i], words[i ^ Flips]);
        words[i] = lower;
      }
    }
  }

  template <int Flips> PRIMTUNE_DEVICE void across_lanes(int lane_flips, int upper_bit) {
    unsigned others[Count];
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      others[i] = __shfl_sync(all_lanes, words[i ^ Flips], lane() ^ lane_flips);
    }
    const bool is_upper = (lane() & upper_bit) != 0;
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      words[i] = is_upper ? max(words[i], others[i]) : min(words[i], others[i]);
    }
  }
};

} // namespace primtune::native::sort
// NOLINTEND(modernize-avoid-c-arrays)
