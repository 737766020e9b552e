// Scan by key. A thread folds its span's last run for the look-back, and then all of the span from what that gives it.
#pragma once

#include "passes.cuh"

// NOLINTBEGIN(modernize-avoid-c-arrays): NVRTC has no std::array
namespace primtune::native {

// Keys are compared as `Key`, and values folded as `Value`. No identity is assumed. `out` may be `keys` or `values`.
template <class Key, class Value, class Keys, class Values, class Out, class Equal, class Op, class Init>
struct ScanByKey {
  static constexpr bool has_users_code =
      !(is_built_in<Equal> && is_built_in<Op> && is_pointer<Keys> && is_pointer<Values> && is_pointer<Out>);
  static constexpr bool may_gather =
      !is_pointer<Keys> || !is_pointer<Values> || may_read_arrays<Equal> || may_read_arrays<Op>;

  Keys keys;
  Values values;
  Out out;
  Equal equal;
  Op op;
  Init initial;
  unsigned long long items;

  using Carry = OpenRun<Value>;

  template <class Policy> struct Shared {
    Staged<Value, Policy> values[Policy::threads / warp_size];
    KeysAndNext<Key, Policy> keys[Policy::threads / warp_size];
    WarpTotals<Policy, Carry> totals;
  };

  template <class Policy> PRIMTUNE_DEVICE void run(Shared<Policy>& shared, Word* storage) {
    static_assert(Policy::steps == 1);
    const KeyedShare<Policy> share(items);
    auto& staged = shared.values[share.warp];
    native::start_keyed_loads<Key, Value>(*this, shared.keys[share.warp], staged, share);
    wait_for_staging();

    const RunBits bits = shared.keys[share.warp].bits(share, equal);
    const int count = share.template items_for<Op>();
    using Passes = KeyedPasses<Value, Policy, Op>;
    Fold<Value, Op> fold{op};
    const Value last_run = Passes::last_run(staged, count, bits.heads, fold);
    const Carry before = native::run_before_span(shared.totals, storage, share, bits, last_run, op);
    Passes::rescan(staged, count, bits.heads | (before.ends() ? 1U : 0U), fold, before.fold.value(), initial);
    staged.store(out + place(share.begin), share.size);
  }
};

} // namespace primtune::native
// NOLINTEND(modernize-avoid-c-arrays)
