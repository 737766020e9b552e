// A look-back whose order of folding depends only on the tile's number, so that sums that round repeat.
//
// Tiles form groups of 32. Within a group they are folded as a tree, and the groups one by one from the first. That
// second fold can be taken up from whichever group has published it, and still ends in the same bits. For that it has
// a single place in the code: nvcc may fuse other multiplications and additions in each inlined copy of an operator.
#pragma once

#include "tile_states.cuh"

// NOLINTBEGIN(readability-redundant-typename): users have C++17
namespace primtune::native {

// The entry of a group's last tile stands for the whole group, since no tile of the group needs it.
template <class Policy, class Carry, class Join> class FixedOrder {
  using States = TileStates<Carry, Policy::entry_bytes>;
  using State = typename States::State;
  static constexpr int group_tiles = warp_size;

public:
  explicit PRIMTUNE_DEVICE FixedOrder(Word* storage) : states_(storage) {}

  PRIMTUNE_DEVICE void announce(int tile, const Carry& total) const {
    if (!ends_a_group(tile)) {
      states_.publish(tile, States::own, total);
    }
  }

  // The fold of all earlier tiles. A whole warp calls it, and all its lanes get it. The lane that `publishes` has the
  // tile's `total`.
  PRIMTUNE_DEVICE Carry before(int tile, const Carry& total, bool publishes, Join& join) const {
    // Every later tile waits for one that ends a group, so that one does not pause.
    if (Policy::first_pause_ns > 0 && !ends_a_group(tile)) {
      sleep_for(Policy::first_pause_ns);
    }
    const int place = tile % group_tiles;
    const int group = tile / group_tiles;
    const bool publishes_group = publishes && ends_a_group(tile);
    const Carry within = place == 0 ? total : within_group(tile, place, join);
    if (publishes_group) {
      states_.publish(tile, group == 0 ? States::inclusive : States::own, join(within, total));
    }
    if (group == 0) {
      return within;
    }
    const Carry earlier = before_group(group, join);
    __syncwarp(); // another lane has read the entry that is now written over
    // It stands for the group before. That for its own group would take a second join.
    if (publishes_group && group > 1) {
      states_.publish(tile - group_tiles, States::inclusive, earlier);
    }
    return place == 0 ? earlier : join(earlier, within);
  }

  PRIMTUNE_DEVICE void conclude(int /*tile*/, const Carry& /*through*/) const {}

private:
  static PRIMTUNE_DEVICE bool ends_a_group(int tile) { return tile % group_tiles == group_tiles - 1; }

  PRIMTUNE_DEVICE Carry within_group(int tile, int place, Join& join) const {
    constexpr int short_pause_ns = 50;
    State state{States::empty, Pieces<Carry>{}.value()};
    while (true) {
      if (lane() < place && state.status == States::empty) {
        state = states_.read(tile - 1 - lane());
      }
      if (__ballot_sync(all_lanes, lane() < place && state.status == States::empty) == 0) {
        return AcrossLanes<Join>::fold(state.carry, join, place);
      }
      sleep_for(ends_a_group(tile) ? short_pause_ns : Policy::pause_ns);
    }
  }

  // A lane reads each of the groups before this one. Group 0 is never `own`, so it can stand for those before it.
  PRIMTUNE_DEVICE Carry before_group(int group, Join& join) const {
    const int entry = (max(1, group - lane()) * group_tiles) - 1;
    State state = states_.read(entry);
    while (true) {
      const unsigned inclusive = __ballot_sync(all_lanes, state.status == States::inclusive);
      const unsigned needed = inclusive ^ (inclusive - 1);
      if ((__ballot_sync(all_lanes, state.status == States::empty) & needed) == 0 && inclusive != 0) {
        return one_by_one(state.carry, __popc(needed), join);
      }
      sleep_for(Policy::pause_ns);
      // Hundreds of tiles watch the same entries, and slow each other if they read more than they must.
      if (state.status == States::empty || inclusive == 0) {
        state = states_.read(entry);
      }
    }
  }

  // Lane 0 has the latest.
  static PRIMTUNE_DEVICE Carry one_by_one(const Carry& own, int lanes, Join& join) {
    Carry folded = native::from_lane(own, lanes - 1);
    Carry next = native::from_lane(own, lanes - 2);
#pragma unroll 1
    for (int later = lanes - 2; later >= 0; --later) {
      const Carry after = native::from_lane(own, later - 1); // on its way during the join
      folded = join(folded, next);
      next = after;
    }
    return folded;
  }

  States states_;
};

} // namespace primtune::native
// NOLINTEND(readability-redundant-typename)
