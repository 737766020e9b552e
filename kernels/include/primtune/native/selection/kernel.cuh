// Keeps the items that a rule marks, in their order. All that passes between tiles is how many have been kept.
//
// An output may be its input. A tile has all of its items in shared memory before it announces its count, and writes
// only after the earlier tiles have announced theirs, and only at or before its own items. The next tile may still
// read its last key, but that place is written only if all items so far are kept, and so with the same key.
#pragma once

#include "../look_back.cuh"
#include "../share.cuh"
#include "column.cuh"
#include "counts.cuh"
#include "marker.cuh"
#include "places.cuh"

// NOLINTBEGIN(modernize-avoid-c-arrays,readability-redundant-typename): NVRTC has no std::array, and users have C++17
namespace primtune::native::selection {

// In the place of a type or an iterator that a call does not have.
struct None {};
template <class Tile> class Column<None, Tile> {};

template <class T> inline constexpr bool is_there = true;
template <> inline constexpr bool is_there<None> = false;

template <class Iterator> inline constexpr bool is_users = is_there<Iterator> && !is_pointer<Iterator>;

// The rule sees the keys, as `Key`, and the values go along with them. A unique has no values, nor has a selection by
// a predicate. Flags are keys that have no output.
template <class Key, class Value, class Keys, class KeptKeys, class Values, class KeptValues, class Count, class Rule,
          class Offset>
struct Compaction {
  using Carry = Offset;
  static constexpr bool is_by_key = is_there<KeptKeys> && is_there<Value>;
  static constexpr bool lists_values = is_made_of_places<Values>;
  static constexpr bool stages_values = is_there<Value> && !lists_values;
  static constexpr bool may_skip_values = !is_there<KeptKeys> && is_array_of<Values, Value>;
  static constexpr bool reads_iterators = is_users<Keys> || (stages_values && is_users<Values>);
  static constexpr bool has_users_code = reads_iterators || !is_built_in<typename Rule::Function> ||
                                         is_users<KeptKeys> || is_users<KeptValues> || is_users<Count>;
  static constexpr bool may_gather = reads_iterators || may_read_arrays<typename Rule::Function>;

  Keys keys;
  KeptKeys kept_keys;
  Values values;
  KeptValues kept_values;
  Count count;
  Rule rule;
  Offset items;

  template <class Policy, bool = lists_values> struct OwnValues : Column<Value, Policy> {};
  template <class Policy> struct OwnValues<Policy, true> : PlaceList<Value, Policy> {};

  template <class Policy> struct Shared {
    Column<Key, Policy> keys[Policy::threads / warp_size];
    OwnValues<Policy> values[Policy::threads / warp_size];
    WarpTotals<Policy, Carry> totals;
  };

  template <class Policy> PRIMTUNE_DEVICE void run(Shared<Policy>& shared, Word* storage) {
    constexpr int per_step = warp_size * Policy::items;
    const Share<Policy, Offset> share(items);
    auto& own_keys = shared.keys[share.warp];
    auto& own_values = shared.values[share.warp];
    const Pieces<Key> before_share = start_loads(own_keys, own_values, share);
    wait_for_staging();

    Marker<Key, Policy, Rule> marker(own_keys.staged(), rule, share.size, share.is_first(), before_share);
    unsigned marks[Policy::steps];
    unsigned own = 0;
#pragma unroll
    for (int step = 0; step < Policy::steps; ++step) {
      marks[step] = marker.marks(step * per_step);
      own += static_cast<unsigned>(__popc(marks[step]));
    }
    const unsigned kept = sum_of_lanes(own);
    if constexpr (may_skip_values) {
      load_marked_values(own_values, share, marks, kept);
    }
    LookBack<Policy, Carry, AddCounts> look_back(shared.totals, storage, {}, share.warp);
    look_back.announce(kept);

    pack<Policy>(own_keys, own_values, marks);
    if constexpr (lists_values) {
      own_values.prepare(marks, static_cast<int>(kept));
    }
    const Offset before = look_back.before_warp();
    if constexpr (is_there<KeptKeys>) {
      own_keys.template write<is_by_key>(kept_keys, place(before), static_cast<int>(kept));
    }
    if constexpr (stages_values) {
      own_values.template write<is_by_key>(kept_values, place(before), static_cast<int>(kept));
    } else if constexpr (lists_values) {
      own_values.write(values, place(share.begin), marks, static_cast<int>(kept), kept_values, place(before));
    }
    if (blockIdx.x + 1 == gridDim.x && threadIdx.x + 1 == Policy::threads) {
      // A functor behind the iterator sees the type that CUB gives it.
      if constexpr (is_by_key) {
        *count = static_cast<Offset>(before + kept);
      } else {
        *count = place(before + kept);
      }
    }
  }

private:
  static constexpr int held_bytes = width_of<Key> + (stages_values ? width_of<Value> : 0);

  // Flags that an earlier warp has prefetched arrive soon. Nearer the start, waiting for them first would add a trip to
  // DRAM, which is much of the time of a small call.
  template <class WarpShare> PRIMTUNE_DEVICE bool skips_values([[maybe_unused]] const WarpShare& share) const {
    if constexpr (may_skip_values) {
      constexpr unsigned first_prefetched = (4U << 20U) / held_bytes;
      return share.begin >= first_prefetched && share.size == WarpShare::capacity && native::is_chunk_aligned(values);
    } else {
      return false;
    }
  }

  // It gives the first lane the key before the share. An array's copy goes on while an iterator is evaluated, so it
  // starts first.
  template <class Policy>
  PRIMTUNE_DEVICE Pieces<Key> start_loads(Column<Key, Policy>& own_keys, OwnValues<Policy>& own_values,
                                          const Share<Policy, Offset>& share) {
    Pieces<Key> before_share{};
    if (Rule::compares && lane() == 0 && share.begin > 0 && share.size > 0) {
      const Key key = (keys + (place(share.begin) - 1))[0];
      before_share = Pieces<Key>::of(key);
    }
    if constexpr (is_array_of<Values, Value>) {
      if (!skips_values(share)) {
        own_values.start_load(values + place(share.begin), share.size);
      }
    }
    own_keys.start_load(keys + place(share.begin), share.size);
    share.template prefetch_ahead<held_bytes>(keys, items);
    if constexpr (!may_skip_values) {
      share.template prefetch_ahead<held_bytes>(values, items);
    }
    if constexpr (stages_values && !is_array_of<Values, Value>) {
      own_values.start_load(values + place(share.begin), share.size);
    }
    return before_share;
  }

  // A later share is taken to keep as much as this one. With an item for each burst of DRAM, it needs most of them.
  template <class Policy>
  PRIMTUNE_DEVICE void load_marked_values(OwnValues<Policy>& own_values, const Share<Policy, Offset>& share,
                                          const unsigned (&marks)[Policy::steps], unsigned kept) {
    constexpr unsigned burst_bytes = 64;
    if (skips_values(share)) {
#pragma unroll
      for (int step = 0; step < Policy::steps; ++step) {
        own_values.start_loading_marked(values + place(share.begin), step * warp_size * Policy::items, marks[step]);
      }
    }
    if (kept * burst_bytes >= Share<Policy, Offset>::capacity * sizeof(Value)) {
      share.template prefetch_ahead<held_bytes>(values, items);
    }
    wait_for_staging();
  }

  template <class Policy>
  static PRIMTUNE_DEVICE void pack([[maybe_unused]] Column<Key, Policy>& own_keys,
                                   [[maybe_unused]] OwnValues<Policy>& own_values,
                                   const unsigned (&marks)[Policy::steps]) {
    [[maybe_unused]] int packed = 0;
#pragma unroll
    for (int step = 0; step < Policy::steps; ++step) {
      if (const int kept = is_there<KeptKeys> || stages_values ? count_in_warp(marks[step]) : 0; kept > 0) {
        if constexpr (is_there<KeptKeys>) {
          own_keys.pack(step * warp_size * Policy::items, marks[step], packed);
        }
        if constexpr (stages_values) {
          own_values.pack(step * warp_size * Policy::items, marks[step], packed);
        }
        packed += kept;
      }
    }
  }
};

} // namespace primtune::native::selection
// NOLINTEND(modernize-avoid-c-arrays,readability-redundant-typename)
