// A warp sorts its shortest segments together. Each lane takes items in turn, whatever segment they are of, and counts
// those of that segment which go before them.
#pragma once

#include "pairs.cuh"

// NOLINTBEGIN(modernize-avoid-c-arrays, readability-redundant-typename): NVRTC has no std::array; users have C++17
namespace primtune::native::sort {

template <class Pairs> class Counting {
  using Code = typename Pairs::Code;

  static constexpr int rounds = 4;
  static constexpr int batch = rounds * warp_size;

  struct alignas(8) Member {
    int begin;
    unsigned short start; // in the batch
    unsigned short length;
  };

public:
  struct Shared {
    Member members[warp_size];
    Code compared[batch];
  };

  // Each lane brings a segment, which may be empty. A batch has as many whole ones as fit.
  static PRIMTUNE_DEVICE void sort(Shared& shared, const Call& call, Span own) {
    const auto through = static_cast<int>(sum_through_lane(static_cast<unsigned>(own.length)));
    const int total = from_lane(through, warp_size - 1);
    for (int done = 0; done < total;) {
      const int start = through - own.length - done;
      const bool is_member = own.length > 0 && start >= 0 && start + own.length <= batch;
      const unsigned members = __ballot_sync(all_lanes, is_member);
      if (is_member) {
        shared.members[__popc(members & lanes_before())] = {own.begin, static_cast<unsigned short>(start),
                                                            static_cast<unsigned short>(own.length)};
      }
      const auto size = static_cast<int>(max_of_lanes(is_member ? static_cast<unsigned>(start + own.length) : 0));
      __syncwarp();
      sort_batch(shared, call, is_member ? static_cast<unsigned>(start) : batch, size);
      __syncwarp();
      done += size;
    }
  }

private:
  static PRIMTUNE_DEVICE void sort_batch(Shared& shared, const Call& call, unsigned own_start, int size) {
    const auto move = Move<Pairs>::at_once(call, 0);
    const Field<Pairs> field(call.begin_bit, call.end_bit);
    Member members[rounds]{};
    typename Pairs::Key keys[rounds]{};
    typename Pairs::Value values[rounds]{};
    const auto own_round = static_cast<int>(own_start / warp_size);
    int earlier_members = 0;
#pragma unroll
    for (int round = 0; round < rounds; ++round) {
      const bool starts_here = own_round == round;
      const unsigned starts = sum_of_lanes(starts_here ? 1U << (own_start % warp_size) : 0);
      if (const int i = (round * warp_size) + lane(); i < size) {
        members[round] = shared.members[earlier_members + __popc(starts & ((2 * lanes_before()) + 1)) - 1];
        const int place = members[round].begin + (i - members[round].start);
        keys[round] = move.keys[place];
        if constexpr (Pairs::has_values) {
          values[round] = move.values[place];
        }
      }
      earlier_members += __popc(starts);
    }
#pragma unroll
    for (int round = 0; round < rounds; ++round) {
      shared.compared[(round * warp_size) + lane()] = field.of_key(keys[round]);
    }
    __syncwarp();
#pragma unroll
    for (int round = 0; round < rounds; ++round) {
      if (const int i = (round * warp_size) + lane(); i < size) {
        const Member member = members[round];
        const int place = member.begin + rank(shared.compared + member.start, member.length, i - member.start);
        move.keys_to[place] = keys[round];
        if constexpr (Pairs::has_values) {
          move.values_to[place] = values[round];
        }
      }
    }
  }

  static PRIMTUNE_DEVICE int rank(const Code* segment, int length, int own) {
    const Code mine = segment[own];
    int ahead = 0;
#pragma unroll 4
    for (int i = 0; i < length; ++i) {
      ahead += goes_first(segment[i], i, mine, own) ? 1 : 0;
    }
    return ahead;
  }

  // Equal keys keep their order. Joined into one number, a key and its place compare in two instructions.
  static PRIMTUNE_DEVICE bool goes_first(Code key, int place, Code other, int other_place) {
    if constexpr (sizeof(Code) == 4) {
      const auto joined = [](unsigned long long high, int low) { return (high << 32U) | static_cast<unsigned>(low); };
      return joined(key, place) < joined(other, other_place);
    } else {
      return key < other || (key == other && place < other_place);
    }
  }
};

} // namespace primtune::native::sort
// NOLINTEND(modernize-avoid-c-arrays, readability-redundant-typename)
