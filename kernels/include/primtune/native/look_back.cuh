// Gives each warp the fold of all before it in the grid, in one pass: Merrill and Garland's decoupled look-back.
// A Carry is a plain value, and `Join` folds an earlier and a later one. It must be associative.
#pragma once

#include "tile_states.cuh"

// NOLINTBEGIN(modernize-avoid-c-arrays,readability-redundant-typename): NVRTC has no std::array, and users have C++17
namespace primtune::native {

// A block's memory for it.
template <class Policy, class Carry> struct WarpTotals {
  Pieces<Carry> of_warp[Policy::threads / warp_size];
};

template <class Policy, class Carry, class Join> class LookBack {
  using States = TileStates<Carry, Policy::entry_bytes>;
  using State = typename States::State;
  static constexpr int warps = Policy::threads / warp_size;

public:
  // Only the totals of the first `joined_warps` are joined. In all tiles but the last, that is all of them.
  PRIMTUNE_DEVICE LookBack(WarpTotals<Policy, Carry>& shared, Word* storage, Join join, int warp,
                           int joined_warps = warps)
      : shared_(shared), states_(storage), join_(join), warp_(warp), joined_warps_(joined_warps) {}

  // The whole block calls it, with each warp's total in its last lane. Work that needs no prefix is best done next,
  // while the earlier tiles catch up.
  PRIMTUNE_DEVICE void announce(const Carry& total) {
    if (lane() == warp_size - 1) {
      shared_.of_warp[warp_] = Pieces<Carry>::of(total);
    }
    __syncthreads();
    if (warp_ == 0) {
      through_warp_ =
          Pieces<Carry>::of(scan_lanes<warps>(shared_.of_warp[min(lane(), warps - 1)].value(), join_, joined_warps_));
      wait_for_previous_kernel(); // which clears the states
      publish(blockIdx.x == 0 ? States::inclusive : States::own, through_warp_.value());
    }
  }

  // The whole block calls it too. The grid's first warp gets bytes of zero.
  PRIMTUNE_DEVICE Carry before_warp() {
    if (warp_ == 0) {
      Carry through = through_warp_.value();
      Pieces<Carry> first{};
      if (blockIdx.x > 0) {
        const Carry before = before_tile();
        if (lane() < joined_warps_) {
          through = join_(before, through);
        }
        // The first window's tiles keep to their own totals, so an input that short is always folded in one order.
        if (blockIdx.x >= warp_size) {
          publish(States::inclusive, through);
        }
        first = Pieces<Carry>::of(before);
      }
      __syncwarp(); // all have read the totals
      if (lane() < warps) {
        // The last warp's total is no warp's prefix, so its lane brings the first warp's.
        shared_.of_warp[(lane() + 1) % warps] = lane() + 1 == warps ? first : Pieces<Carry>::of(through);
      }
    }
    __syncthreads();
    return shared_.of_warp[warp_].value();
  }

private:
  // Nothing reads the last tile's, so a grid of one tile needs no storage.
  PRIMTUNE_DEVICE void publish(typename States::Status status, const Carry& through_warp) const {
    if (lane() == warps - 1 && blockIdx.x + 1 < gridDim.x) {
      states_.publish(static_cast<int>(blockIdx.x), status, through_warp);
    }
  }

  PRIMTUNE_DEVICE Carry before_tile() {
    if constexpr (Policy::first_pause_ns > 0) {
      sleep_for(Policy::first_pause_ns);
    }
    int end = static_cast<int>(blockIdx.x);
    State seen = window(end);
    while (seen.status != States::inclusive) {
      end -= warp_size;
      const State earlier = window(end);
      seen = {earlier.status, join_(earlier.carry, seen.carry)};
    }
    return seen.carry;
  }

  // The fold of the tiles just before `end`, one to a lane, back to the nearest inclusive one. Tile 0 is never `own`,
  // so it can stand for those before it.
  PRIMTUNE_DEVICE State window(int end) {
    const int tile = max(0, end - 1 - lane());
    while (true) {
      const State state = states_.read(tile);
      const unsigned inclusive = __ballot_sync(all_lanes, state.status == States::inclusive);
      const unsigned needed = inclusive ^ (inclusive - 1); // up to the first of them, or else all
      if ((__ballot_sync(all_lanes, state.status == States::empty) & needed) == 0) {
        return {inclusive == 0 ? States::own : States::inclusive, fold_lanes(state.carry, join_, __popc(needed))};
      }
      sleep_for(Policy::pause_ns);
    }
  }

  WarpTotals<Policy, Carry>& shared_;
  States states_;
  Join join_;
  int warp_;
  int joined_warps_;
  Pieces<Carry> through_warp_{}; // in the first warp, whose lanes stand for the warps
};

} // namespace primtune::native
// NOLINTEND(modernize-avoid-c-arrays,readability-redundant-typename)
