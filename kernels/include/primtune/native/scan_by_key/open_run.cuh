// What passes between the threads and the tiles of a scan by key: the fold of a stretch's last run.
//
// A stretch knows whether its last item ends a run, but not whether its first begins one. So a tile reads the key after
// its own, and never the one before. The next tile writes nothing until this one has published, by when that key has
// been read, and so the output may overwrite the keys.
#pragma once

#include "../items.cuh"

namespace primtune::native {

template <class Value> struct OpenRun {
  static constexpr unsigned begins_within = 1; // after the stretch's first item, so nothing earlier is part of it
  static constexpr unsigned has_ended = 2;     // at the stretch's last item, so nothing later is

  Pieces<Value> fold;
  unsigned marks;

  static PRIMTUNE_DEVICE OpenRun of(const Value& fold, bool begins, bool ends) {
    return {Pieces<Value>::of(fold), (begins ? begins_within : 0) | (ends ? has_ended : 0)};
  }

  PRIMTUNE_DEVICE bool begins() const { return (marks & begins_within) != 0; }
  PRIMTUNE_DEVICE bool ends() const { return (marks & has_ended) != 0; }
};

template <class Value, class Op> struct JoinOpenRuns {
  Fold<Value, Op> fold;

  PRIMTUNE_DEVICE OpenRun<Value> operator()(const OpenRun<Value>& earlier, const OpenRun<Value>& later) {
    if (later.begins() || earlier.ends()) {
      return {later.fold, later.marks | OpenRun<Value>::begins_within};
    }
    return OpenRun<Value>::of(fold(earlier.fold.value(), later.fold.value()), earlier.begins(), later.ends());
  }
};

template <class Value, class Op> inline constexpr bool is_exact<JoinOpenRuns<Value, Op>> = is_exact<Fold<Value, Op>>;

// These two give what the general ones would, in fewer steps: the marks are voted on, and a fold goes back only as far
// as its run does.
template <class Value, class Op> struct AcrossLanes<JoinOpenRuns<Value, Op>> {
  template <int MostLanes>
  static PRIMTUNE_DEVICE OpenRun<Value> scan(OpenRun<Value> own, JoinOpenRuns<Value, Op> join, int lanes) {
    const unsigned beginnings = __ballot_sync(all_lanes, own.begins()) | (__ballot_sync(all_lanes, own.ends()) << 1U);
    const unsigned so_far = beginnings << (warp_size - 1 - lane());
    const int reach = lane() < lanes ? min(__clz(static_cast<int>(so_far)), lane()) : 0;
    const auto longest = static_cast<int>(max_of_lanes(static_cast<unsigned>(reach)));
    Value open = own.fold.value();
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
    return OpenRun<Value>::of(open, so_far != 0, own.ends());
  }

  static PRIMTUNE_DEVICE OpenRun<Value> fold(OpenRun<Value> own, JoinOpenRuns<Value, Op> join, int lanes) {
    const unsigned ends = __ballot_sync(all_lanes, lane() < lanes && own.ends());
    const unsigned beginnings = __ballot_sync(all_lanes, lane() < lanes && own.begins()) | (ends >> 1U);
    const int needed = beginnings == 0 ? lanes : __ffs(static_cast<int>(beginnings));
    return OpenRun<Value>::of(native::fold_lanes(own.fold.value(), join.fold, needed), beginnings != 0,
                              (ends & 1U) != 0);
  }
};

} // namespace primtune::native
