// What both kernels of scan by key do with a thread's span: find its runs, and learn what comes before it.
#pragma once

#include "../runs.cuh"
#include "../scan.cuh"
#include "open_run.cuh"

namespace primtune::native {

// Nothing that is counted passes between tiles, so one kernel serves every type of count.
template <class Policy> using KeyedShare = Share<Policy, unsigned long long>;

// A share's keys are read as the start of an input, which has no key before it.
template <class Key, class Policy> class KeysAndNext {
public:
  template <class Keys> PRIMTUNE_DEVICE void start_load(Keys keys, const KeyedShare<Policy>& share) {
    staged_.start_load(keys + place(share.begin), as_a_start(share));
  }

  // Of this thread's span. The first of `heads` is left clear, for the look-back to decide.
  template <class Equal> PRIMTUNE_DEVICE RunBits bits(const KeyedShare<Policy>& share, Equal& equal) {
    const RunBits found = staged_.bits(lane() * Policy::items, as_a_start(share), equal);
    return {found.heads & ~1U, found.tails};
  }

private:
  static PRIMTUNE_DEVICE KeyedShare<Policy> as_a_start(KeyedShare<Policy> share) {
    share.begin = 0;
    return share;
  }

  StagedKeys<Key, Policy, unsigned long long> staged_;
};

PRIMTUNE_DEVICE bool has_bit(unsigned bits, int place) { return ((bits >> place) & 1U) != 0; }
PRIMTUNE_DEVICE unsigned bits_through(unsigned bits, int place) { return bits & (all_lanes >> (31 - place)); }

// Where a span's last run begins in it, or 0 if that may have begun earlier.
PRIMTUNE_DEVICE int last_head(unsigned heads) { return 31 - __clz(static_cast<int>(heads | 1U)); }

// The run that reaches up to this thread's span, which has ended if the span begins another. The whole block calls it,
// with the fold of each span's last run. A span past the end of the input gets nothing of use.
template <class Policy, class Value, class Op>
PRIMTUNE_DEVICE OpenRun<Value> run_before_span(WarpTotals<Policy, OpenRun<Value>>& totals, Word* storage,
                                               const KeyedShare<Policy>& share, RunBits bits, const Value& last_run,
                                               const Op& op) {
  using Carry = OpenRun<Value>;
  JoinOpenRuns<Value, Op> join{{op}};
  const Carry own = Carry::of(last_run, bits.heads != 0, has_bit(bits.tails, Policy::items - 1));
  const Carry through =
      AcrossLanes<decltype(join)>::template scan<warp_size>(own, join, share.template lanes_for<Op>());
  LookBack<Policy, Carry, JoinOpenRuns<Value, Op>> look_back(totals, storage, join, share.warp,
                                                             share.template warps_for<Op>());
  look_back.announce(through);

  const Carry within_warp = native::from_lane(through, lane() - 1);
  Carry before = look_back.before_warp();
  if (share.is_first()) {
    before.marks = Carry::has_ended;
  }
  return lane() == 0 || share.template items_for<Op>() <= 0 ? before : join(before, within_warp);
}

// An inclusive scan has FromFirstItem in the place of an initial value.
template <class Init> inline constexpr bool is_initial_value = true;
template <> inline constexpr bool is_initial_value<FromFirstItem> = false;

// From the fold of an item's run up to it, and through it. As in CUB, an initial value keeps its own type, and is
// folded in last.
template <class Value, class Init, class Op>
PRIMTUNE_DEVICE Value output_of([[maybe_unused]] bool is_head, [[maybe_unused]] Value earlier, Value through,
                                [[maybe_unused]] Init initial, [[maybe_unused]] Op& op) {
  if constexpr (is_initial_value<Init>) {
    through = is_head ? initial : op(initial, earlier);
  }
  return through;
}

} // namespace primtune::native
