// Run-length encoding and non-trivial runs. A length is a difference of two marked places, so all that passes between
// tiles is how many marks there have been and where the last one was.
#pragma once

#include "look_back.cuh"
#include "runs.cuh"
#include "tally.cuh"

// NOLINTBEGIN(modernize-avoid-c-arrays,readability-redundant-typename): NVRTC has no std::array, and users have C++17
namespace primtune::native {

// The value is the place after the last mark. With none it means nothing, except that it is 0 before the first tile.
template <class Offset> using Marks = Tally<Offset, Offset>;

struct KeepEarlier : Exact {
  template <class Offset> PRIMTUNE_DEVICE Offset operator()(Offset earlier, Offset /*later*/) const { return earlier; }
};

// Marks each run's last key, which is also the one that CUB reports.
template <class Length, class Unique, class Lengths, class Runs> struct EncodedRuns {
  static constexpr bool has_users_code = !(is_pointer<Unique> && is_pointer<Lengths> && is_pointer<Runs>);

  Unique unique;
  Lengths lengths;
  Runs runs;
  Length each; // what an item adds to the length of its run

  template <class Keys, class List> struct Memory {
    Keys keys;
    List list;
  };

  static PRIMTUNE_DEVICE unsigned marks(RunBits bits) { return bits.tails; }

  template <class Keys, class List, class Offset>
  PRIMTUNE_DEVICE void write(Keys& keys, const List& list, int count, Offset begin, Marks<Offset> before) {
    for (int i = lane(); i < count; i += warp_size) {
      const Offset start = i == 0 ? before.open.value() : begin + list[i - 1] + 1;
      auto key = keys[list[i]];
      auto length = static_cast<Length>(each * static_cast<Length>(begin + list[i] + 1 - start));
      unique[place(before.count + i)] = key;
      lengths[place(before.count + i)] = length;
    }
  }

  template <class Offset> PRIMTUNE_DEVICE void finish(Offset marks) { *runs = marks; }
};

// Marks the first and the last key of each run of two or more, so the marks come in pairs.
template <class Length, class Starts, class Lengths, class Runs> struct LongRuns {
  static constexpr bool has_users_code = !(is_pointer<Starts> && is_pointer<Lengths> && is_pointer<Runs>);

  Starts starts;
  Lengths lengths;
  Runs runs;

  // The keys are not needed once they are marked, and more of them fit this way.
  template <class Keys, class List> union Memory {
    Keys keys;
    List list;
  };

  static PRIMTUNE_DEVICE unsigned marks(RunBits bits) { return bits.heads ^ bits.tails; }

  template <class Keys, class List, class Offset>
  PRIMTUNE_DEVICE void write(const Keys& /*keys*/, const List& list, int count, Offset begin, Marks<Offset> before) {
    for (int i = (2 * lane()) + (before.count % 2 == 0 ? 1 : 0); i < count; i += 2 * warp_size) {
      Offset start = i == 0 ? before.open.value() - 1 : begin + list[i - 1];
      auto length = static_cast<Length>(begin + list[i] + 1 - start);
      starts[place((before.count + i) / 2)] = start;
      lengths[place((before.count + i) / 2)] = length;
    }
  }

  template <class Offset> PRIMTUNE_DEVICE void finish(Offset marks) { *runs = marks / 2; }
};

// Keys are compared as `Key`. `Output` is one of the two above.
template <class Key, class Keys, class Equal, class Output, class Offset> struct RunLengths {
  using Carry = Marks<Offset>;
  static constexpr bool has_users_code = !(is_built_in<Equal> && is_pointer<Keys>) || Output::has_users_code;
  static constexpr bool may_gather = !is_pointer<Keys> || may_read_arrays<Equal>;

  Keys keys;
  Equal equal;
  Output output;
  Offset items;

  template <class Policy> struct Shared {
    typename Output::template Memory<StagedKeys<Key, Policy, Offset>, MarkList<Policy>>
        of_warp[Policy::threads / warp_size];
    WarpTotals<Policy, Carry> totals;
  };

  // A warp goes through its share in steps, and lists as many at once as fit. A list for the worst case would be
  // larger than narrow keys are.
  template <class Policy> PRIMTUNE_DEVICE void run(Shared<Policy>& shared, Word* storage) {
    const Share<Policy, Offset> share(items);
    auto& staged = shared.of_warp[share.warp].keys;
    staged.start_load(keys, share);
    share.template prefetch_ahead<width_of<Key>>(keys, items);
    wait_for_staging();

    const auto first_of = [](int step) { return ((step * warp_size) + lane()) * Policy::items; };
    unsigned marks[Policy::steps];
    unsigned count = 0;
    unsigned end = 0;
#pragma unroll
    for (int step = 0; step < Policy::steps; ++step) {
      marks[step] = Output::marks(staged.bits(first_of(step), share, equal));
      count += __popc(marks[step]);
      end = marks[step] == 0 ? end : first_of(step) + 32 - __clz(static_cast<int>(marks[step]));
    }
    const Carry total{sum_of_lanes(count), Pieces<Offset>::of(share.begin + max_of_lanes(end))};
    LookBack<Policy, Carry, JoinTallies<Offset, KeepEarlier>> look_back(shared.totals, storage, {}, share.warp);
    look_back.announce(total);

    auto& list = shared.of_warp[share.warp].list;
    Carry before{};
    for (int steps_listed = 0; steps_listed < Policy::steps;) {
      const bool is_first_list = steps_listed == 0;
      int listed = 0;
#pragma unroll
      for (int step = 0; step < Policy::steps; ++step) {
        if (step == steps_listed && listed + count_in_warp(marks[step]) <= list.capacity) {
          list.add(listed, marks[step], first_of(step));
          listed += count_in_warp(marks[step]);
          ++steps_listed;
        }
      }
      __syncwarp();
      before = is_first_list ? look_back.before_warp() : before;
      if (listed > 0) {
        output.write(staged, list, listed, share.begin, before);
        before = {before.count + listed, Pieces<Offset>::of(share.begin + list[listed - 1] + 1)};
      }
      __syncwarp();
    }
    if (blockIdx.x + 1 == gridDim.x && threadIdx.x + 1 == Policy::threads) {
      output.finish(before.count);
    }
  }
};

} // namespace primtune::native
// NOLINTEND(modernize-avoid-c-arrays,readability-redundant-typename)
