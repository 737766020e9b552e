// Reduce-by-key. A thread folds its values along their runs in place, so only the first run that ends in its span has
// to wait for the look-back.
#pragma once

#include "folds.cuh"
#include "look_back.cuh"
#include "runs.cuh"
#include "tally.cuh"

// NOLINTBEGIN(modernize-avoid-c-arrays,readability-redundant-typename): NVRTC has no std::array, and users have C++17
namespace primtune::native {

// Keys are compared as `Key`, and values folded as `Value`. A run is reported by its last key.
template <class Key, class Value, class Keys, class Unique, class Values, class Totals, class Runs, class Equal,
          class Op, class Offset>
struct ReduceByKey {
  static constexpr bool has_users_code =
      !(is_built_in<Equal> && is_built_in<Op> && is_pointer<Keys> && is_pointer<Unique> && is_pointer<Values> &&
        is_pointer<Totals> && is_pointer<Runs>);
  static constexpr bool may_gather =
      !is_pointer<Keys> || !is_pointer<Values> || may_read_arrays<Equal> || may_read_arrays<Op>;

  Keys keys;
  Unique unique;
  Values values;
  Totals totals;
  Runs runs;
  Equal equal;
  Op op;
  Offset items;

  using Carry = Tally<Offset, Value>; // of the heads
  using Join = JoinTallies<Value, Op>;

  template <class Policy> struct Shared {
    Staged<Value, Policy> values[Policy::threads / warp_size];
    StagedKeys<Key, Policy, Offset> keys[Policy::threads / warp_size];
    MarkList<Policy> lists[Policy::threads / warp_size];
    WarpTotals<Policy, Carry> totals;
  };

  template <class Policy> PRIMTUNE_DEVICE void run(Shared<Policy>& shared, Word* storage) {
    static_assert(Policy::steps == 1);
    const Share<Policy, Offset> share(items);
    auto& staged_keys = shared.keys[share.warp];
    native::start_keyed_loads<Key, Value>(*this, staged_keys, shared.values[share.warp], share);
    wait_for_staging();

    Join join{{op}};
    auto& folds = shared.values[share.warp];
    const int first = lane() * Policy::items;
    const RunBits bits = staged_keys.bits(first, share, equal);
    const Value open = fold_span(folds, share, bits.heads, join.fold);
    const Carry through = AcrossLanes<Join>::template scan<warp_size>(
        Carry{static_cast<Offset>(__popc(bits.heads)), Pieces<Value>::of(open)}, join, share.template lanes_for<Op>());
    LookBack<Policy, Carry, Join> look_back(shared.totals, storage, join, share.warp, share.template warps_for<Op>());
    look_back.announce(through);

    auto& list = shared.lists[share.warp];
    const bool continues_a_run = (bits.heads & 1U) == 0;
    const int headless_runs = from_lane(continues_a_run && share.size > 0 ? 1 : 0, 0);
    const int begun_before = static_cast<int>(through.count) - __popc(bits.heads) + headless_runs;
    list.put(begun_before - (continues_a_run ? 1 : 0), bits.tails, first);
    const int listed = count_in_warp(bits.tails);
    const Carry within_warp = native::from_lane(through, lane() - 1);
    const Carry before = look_back.before_warp();
    if (continues_a_run && bits.tails != 0) {
      const int ended = first + __ffs(static_cast<int>(bits.tails)) - 1;
      folds.put(ended, join.fold((lane() == 0 ? before : join(before, within_warp)).open.value(), folds[ended]));
    }
    __syncwarp();

    const Offset written = before.count - headless_runs;
    for (int i = lane(); i < listed; i += warp_size) {
      Key key = staged_keys[list[i]];
      Value total = folds[list[i]];
      unique[place(written + i)] = key;
      totals[place(written + i)] = total;
    }
    if (lane() == 0 && share.reaches_the_end && (share.size > 0 || share.is_first())) {
      *runs = static_cast<Offset>(written + listed);
    }
  }

private:
  // It leaves each run's fold within the span at the run's last place there, and returns the last of them.
  template <class Policy>
  static PRIMTUNE_DEVICE Value fold_span(Staged<Value, Policy>& staged, const Share<Policy, Offset>& share,
                                         unsigned heads, Fold<Value, Op>& fold) {
    const int own = lane() * Policy::items;
    const int count = share.template items_for<Op>();
    if constexpr (may_read_arrays<Op>) {
      constexpr int group = group_size<Value, Policy>;
      const auto heads_from = [heads](int first) {
        return from_lane(heads, first / Policy::items) >> (first % Policy::items);
      };
      native::fold_groups(staged, share.size, heads_from, fold);
#pragma unroll
      for (int first = group; first < Policy::items; first += group) {
        const int before_a_head = __ffs(static_cast<int>((heads >> first) | (1U << group))) - 1;
        if (const int last = own + min(first + before_a_head, count) - 1; last >= own + first) {
          staged.put(last, fold(staged[own + first - 1], staged[last]));
        }
      }
      return staged[own + min(max(count, 1), Policy::items) - 1];
    } else {
      return native::fold_runs<Policy::items>(staged, own, count, heads, fold);
    }
  }
};

} // namespace primtune::native
// NOLINTEND(modernize-avoid-c-arrays,readability-redundant-typename)
