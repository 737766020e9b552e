// A look-back that folds whatever the earlier tiles have published by then. It is for joins that are exact.
#pragma once

#include "tile_states.cuh"

// NOLINTBEGIN(readability-redundant-typename): users have C++17
namespace primtune::native {

template <class Policy, class Carry, class Join> class AnyOrder {
  using States = TileStates<Carry, Policy::entry_bytes>;
  using State = typename States::State;

public:
  explicit PRIMTUNE_DEVICE AnyOrder(Word* storage) : states_(storage) {}

  PRIMTUNE_DEVICE void announce(int tile, const Carry& total) const {
    states_.publish(tile, tile == 0 ? States::inclusive : States::own, total);
  }

  // The fold of all earlier tiles. A whole warp calls it, and all its lanes get it.
  PRIMTUNE_DEVICE Carry before(int tile, const Carry& /*total*/, bool /*publishes*/, Join& join) const {
    if constexpr (Policy::first_pause_ns > 0) {
      sleep_for(Policy::first_pause_ns);
    }
    int end = tile;
    State seen = window(end, join);
    while (seen.status != States::inclusive) {
      end -= warp_size;
      const State earlier = window(end, join);
      seen = {earlier.status, join(earlier.carry, seen.carry)};
    }
    return seen.carry;
  }

  PRIMTUNE_DEVICE void conclude(int tile, const Carry& through) const {
    states_.publish(tile, States::inclusive, through);
  }

private:
  // The fold of the tiles just before `end`, one to a lane, back to the nearest inclusive one. Tile 0 is never `own`,
  // so it can stand for those before it.
  PRIMTUNE_DEVICE State window(int end, Join& join) const {
    const int tile = max(0, end - 1 - lane());
    while (true) {
      const State state = states_.read(tile);
      const unsigned inclusive = __ballot_sync(all_lanes, state.status == States::inclusive);
      const unsigned needed = inclusive ^ (inclusive - 1); // up to the first of them, or else all
      if ((__ballot_sync(all_lanes, state.status == States::empty) & needed) == 0) {
        return {inclusive == 0 ? States::own : States::inclusive,
                AcrossLanes<Join>::fold(state.carry, join, __popc(needed))};
      }
      sleep_for(Policy::pause_ns);
    }
  }

  States states_;
};

} // namespace primtune::native
// NOLINTEND(readability-redundant-typename)
