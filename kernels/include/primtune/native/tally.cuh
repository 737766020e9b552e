// What passes between the threads and the tiles of a kernel that goes by runs.
#pragma once

#include "items.cuh"

namespace primtune::native {

template <class Offset, class Value> struct Tally {
  Offset count;       // of the places at which the fold starts afresh
  Pieces<Value> open; // the fold since the last of them, in a form that needs no padding
};

template <class Value, class Op> struct JoinTallies {
  Fold<Value, Op> fold;

  template <class Offset>
  PRIMTUNE_DEVICE Tally<Offset, Value> operator()(const Tally<Offset, Value>& earlier,
                                                  const Tally<Offset, Value>& later) {
    return {earlier.count + later.count,
            later.count > 0 ? later.open : Pieces<Value>::of(fold(earlier.open.value(), later.open.value()))};
  }
};

template <class Value, class Op> inline constexpr bool is_exact<JoinTallies<Value, Op>> = is_exact<Fold<Value, Op>>;

// These two give what the general ones would, in fewer steps: a fold goes back only as far as its run does, and the
// counts within a tile need only 32 bits.
template <class Value, class Op> struct AcrossLanes<JoinTallies<Value, Op>> {
  template <int MostLanes, class Offset>
  static PRIMTUNE_DEVICE Tally<Offset, Value> scan(Tally<Offset, Value> own, JoinTallies<Value, Op> join, int lanes) {
    const auto count = static_cast<unsigned>(own.count);
    const unsigned starts = __ballot_sync(all_lanes, count > 0 || lane() == 0);
    const int reach = lane() < lanes ? __clz(static_cast<int>(starts << (warp_size - 1 - lane()))) : 0;
    const auto longest = static_cast<int>(max_of_lanes(static_cast<unsigned>(reach)));
    const unsigned through = sum_through_lane<MostLanes>(count);
    Value open = own.open.value();
#pragma unroll
    for (int distance = 1; distance < MostLanes; distance *= 2) {
      if (distance > longest) {
        break;
      }
      const Value earlier = native::from_lane(open, lane() - distance);
      if (distance <= reach) {
        open = join.fold(earlier, open);
      }
    }
    return {through, Pieces<Value>::of(open)};
  }

  // Only the last of the lanes may have the count of more than a tile.
  template <class Offset>
  static PRIMTUNE_DEVICE Tally<Offset, Value> fold(Tally<Offset, Value> own, JoinTallies<Value, Op> join, int lanes) {
    const int needed = __ffs(static_cast<int>(__ballot_sync(all_lanes, own.count > 0 || lane() + 1 == lanes)));
    const unsigned within_tiles = sum_of_lanes(lane() + 1 < lanes ? static_cast<unsigned>(own.count) : 0);
    return {from_lane(own.count, lanes - 1) + within_tiles,
            Pieces<Value>::of(native::fold_lanes(own.open.value(), join.fold, needed))};
  }
};

} // namespace primtune::native
