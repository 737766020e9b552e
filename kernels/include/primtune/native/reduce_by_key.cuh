// Reduce-by-key. A thread folds its values along their runs in place, so only the first run that ends in its span has
// to wait for the look-back.
#pragma once

#include "look_back.cuh"
#include "runs.cuh"

// NOLINTBEGIN(modernize-avoid-c-arrays,readability-redundant-typename): NVRTC has no std::array, and users have C++17
namespace primtune::native {

template <class Key, class Value, class Op, class Count, class Offset> struct ReduceByKey {
  const Key* keys;
  const Value* values;
  Key* unique;
  Value* aggregates;
  Count* runs;
  Offset items;

  struct Carry {
    Offset heads;
    Pieces<Value> open; // the fold since the last head, in a form that needs no padding

    static PRIMTUNE_DEVICE Carry join(const Carry& earlier, const Carry& later) {
      const Value joined = later.heads > 0 ? later.open.value() : fold(earlier.open.value(), later.open.value());
      return {earlier.heads + later.heads, Pieces<Value>::of(joined)};
    }
  };

  template <class Policy> struct Shared {
    StagedKeys<Key, Policy, Offset> keys[Policy::threads / warp_size];
    Staged<Value, Share<Policy, Offset>::capacity> values[Policy::threads / warp_size];
    MarkList<Policy> lists[Policy::threads / warp_size];
    typename LookBack<Policy, Carry>::Shared look_back;
  };

  template <class Policy> PRIMTUNE_DEVICE void run(Shared<Policy>& shared, Word* storage) const {
    static_assert(Policy::steps == 1);
    const Share<Policy, Offset> share(items);
    auto& staged_keys = shared.keys[warp()];
    shared.values[warp()].start_load(values + share.begin, share.size);
    staged_keys.start_load(keys, share);
    wait_for_staging();

    Value* folds = shared.values[warp()].items();
    const int first = lane() * Policy::items;
    const RunBits bits = staged_keys.bits(first, share);
    const Carry own{static_cast<Offset>(__popc(bits.heads)),
                    Pieces<Value>::of(fold_runs<Policy::items>(folds + first, bits.heads))};
    const Carry through =
        scan_lanes(own, [](const Carry& earlier, const Carry& later) { return Carry::join(earlier, later); });
    LookBack<Policy, Carry> look_back(shared.look_back, storage);
    look_back.announce(through);
    auto& list = shared.lists[warp()];
    list.add(0, bits.tails, first);
    const int listed = count_in_warp(bits.tails);
    const Carry within_warp = from_lane(through, lane() - 1);
    const Carry before = look_back.before_warp();

    const bool continues_a_run = (bits.heads & 1U) == 0;
    if (continues_a_run && bits.tails != 0) {
      Value& ended = folds[first + __ffs(static_cast<int>(bits.tails)) - 1];
      ended = fold((lane() == 0 ? before : Carry::join(before, within_warp)).open.value(), ended);
    }
    __syncwarp();
    const Offset written = before.heads - from_lane(continues_a_run ? 1 : 0, 0);
    for (int i = lane(); i < listed; i += warp_size) {
      unique[written + i] = staged_keys[list[i]];
      aggregates[written + i] = folds[list[i]];
    }
    if (is_last_thread<Policy>()) {
      const Offset heads = before.heads + through.heads;
      *runs = static_cast<Count>(heads);
    }
  }

private:
  static PRIMTUNE_DEVICE Value fold(const Value& earlier, const Value& later) {
    return static_cast<Value>(Op{}(earlier, later));
  }

  // It returns the last of the folds.
  template <int Items> static PRIMTUNE_DEVICE Value fold_runs(Value* own, unsigned heads) {
    Value running{};
#pragma unroll
    for (int first = 0; first < Items; first += Chunk<Value>::size) {
      auto chunk = Chunk<Value>::at(own + first);
#pragma unroll
      for (int i = 0; i < Chunk<Value>::size; ++i) {
        const bool starts = first + i == 0 || ((heads >> (first + i)) & 1U) != 0;
        chunk.items[i] = running = starts ? chunk.items[i] : fold(running, chunk.items[i]);
      }
      chunk.put(own + first);
    }
    return running;
  }
};

} // namespace primtune::native
// NOLINTEND(modernize-avoid-c-arrays,readability-redundant-typename)
