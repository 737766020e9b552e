// Scan. A thread folds its items once for their total, and again from the prefix that the look-back gives it.
#pragma once

#include "look_back.cuh"
#include "scan_passes.cuh"
#include "share.cuh"

// NOLINTBEGIN(modernize-avoid-c-arrays,readability-redundant-typename): NVRTC has no std::array, and users have C++17
namespace primtune::native {

// How a scan starts: from its first item, or from an initial value. `Given` converts to a `Value` on the device.
struct FromFirstItem {
  static constexpr bool has_value = false;
  static constexpr bool is_inclusive = true;
};

template <class Value, bool IsInclusive, class Given = Value> struct FromValue {
  static constexpr bool has_value = true;
  static constexpr bool is_inclusive = IsInclusive;
  Given given;

  PRIMTUNE_DEVICE Value value() const {
    Given copy = given; // CUB's type converts only when it is not const
    return copy;
  }
};

// Items are folded as T. No identity is assumed, so a leading -0.0 or NaN comes out as it went in. `out` may be `in`.
template <class T, class In, class Out, class Op, class Start> struct Scan {
  // Nothing that is counted passes between tiles, so one kernel serves every type of count.
  using Offset = unsigned long long;
  using Carry = T;
  static constexpr bool has_users_code = !(is_built_in<Op> && is_pointer<In> && is_pointer<Out>);
  static constexpr bool may_gather = !is_pointer<In> || may_read_arrays<Op>;

  In in;
  Out out;
  Op op;
  Start start;
  Offset items;

  template <class Policy> struct Shared {
    Staged<T, Policy> staged[Policy::threads / warp_size];
    WarpTotals<Policy, Carry> totals;
  };

  template <class Policy> PRIMTUNE_DEVICE void run(Shared<Policy>& shared, Word* storage) {
    static_assert(Policy::steps == 1);
    const Share<Policy, Offset> share(items);
    auto& staged = shared.staged[share.warp];
    staged.start_load(in + place(share.begin), share.size);
    share.template prefetch_ahead<width_of<T>>(in, items);
    wait_for_staging();

    using Passes = ScanPasses<T, Policy, Op>;
    Fold<T, Op> fold{op};
    const int count = share.template items_for<Op>();
    const bool is_first = share.is_first() && lane() == 0;
    T total = Passes::total(staged, count, fold);
    T prefix = total;
    if constexpr (Start::has_value) {
      if (is_first && share.size > 0) {
        const T initial = start.value(); // as CUB converts it; for a class, an assignment may be ambiguous
        prefix = initial;
        total = fold(prefix, total);
      }
    }
    const T through = native::scan_lanes(total, fold, share.template lanes_for<Op>());
    LookBack<Policy, Carry, Fold<T, Op>> look_back(shared.totals, storage, fold, share.warp,
                                                   share.template warps_for<Op>());
    look_back.announce(through);

    const T within_warp = native::from_lane(through, lane() - 1);
    const T before = look_back.before_warp();
    if (share.is_first()) {
      prefix = is_first ? prefix : within_warp;
    } else if (count > 0) {
      prefix = lane() == 0 ? before : fold(before, within_warp);
    }
    Passes::template rescan<Start::is_inclusive>(staged, count, fold, prefix, is_first && !Start::has_value);
    staged.store(out + place(share.begin), share.size);
  }
};

} // namespace primtune::native
// NOLINTEND(modernize-avoid-c-arrays,readability-redundant-typename)
