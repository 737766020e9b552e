// Where runs of equal keys begin and end, as one bit for each of a thread's keys, and from those bits to a list.
#pragma once

#include "share.cuh"
#include "staging.cuh"

// NOLINTBEGIN(modernize-avoid-c-arrays): NVRTC has no std::array
namespace primtune::native {

// Several to a word, and equal exactly when their bits are.
template <class Key, class Equal>
inline constexpr bool compares_by_words = is_built_in<Equal> && sizeof(Key) <= 2 && !__is_class(Key);

PRIMTUNE_DEVICE int count_in_warp(unsigned marks) {
  return static_cast<int>(sum_of_lanes(static_cast<unsigned>(__popc(marks))));
}

struct RunBits {
  unsigned heads;
  unsigned tails;
};

template <class Key, class Policy, class Offset> class StagedKeys {
  using WarpShare = Share<Policy, Offset>;
  static constexpr int span = Policy::items;
  static_assert(span <= 32 && span % Chunk<Key>::size == 0 && WarpShare::capacity <= 1 << 16);

public:
  template <class Keys> PRIMTUNE_DEVICE void start_load(Keys keys, const WarpShare& share) {
    Key neighbour;
    const bool has_neighbour = lane() == 0 ? share.begin > 0 && share.size > 0 : lane() == 1 && !share.reaches_the_end;
    if (has_neighbour) {
      neighbour = (keys + (place(share.begin) + (lane() == 0 ? -1 : WarpShare::capacity)))[0];
    }
    staged_.start_load(keys + place(share.begin), share.size);
    if (has_neighbour) {
      neighbours_[lane()] = Pieces<Key>::of(neighbour);
    }
  }

  PRIMTUNE_DEVICE Key operator[](int i) { return staged_[i]; }

  // Of the span of keys from `first`.
  template <class Equal> PRIMTUNE_DEVICE RunBits bits(int first, const WarpShare& share, Equal& equal) {
    Key previous = first == 0 ? neighbours_[0].value() : staged_[first - 1];
    Key opening = staged_[first];
    const Key next = first + span == WarpShare::capacity ? neighbours_[1].value() : staged_[first + span];
    // The keys from this span's first on, as far as they may be compared.
    const int compared = is_built_in<Equal> || !share.reaches_the_end ? span + 1 : share.size - first;
    unsigned tails = 0;
    bool opens_a_run = first == 0 && share.begin == 0;
    if constexpr (may_read_arrays<Equal>) {
      tails = differences_side_by_side(first - (lane() * span), share, equal);
      const bool follows_a_tail = from_lane(tails, lane() - 1) >> (span - 1) != 0;
      opens_a_run = lane() > 0 ? follows_a_tail : opens_a_run || compared <= 0 || !equal(previous, opening);
    } else {
      tails = differences(first, next, compared, equal);
      opens_a_run = opens_a_run || compared <= 0 || !equal(previous, opening);
    }
    unsigned present = all_lanes >> (32 - span);
    if (const int left = share.size - first; share.reaches_the_end && left <= span) {
      present = left > 0 ? all_lanes >> (32 - left) : 0;
      tails |= present ^ (present >> 1U);
    }
    return {((tails << 1U) | (opens_a_run ? 1 : 0)) & present, tails & present};
  }

private:
  // Bit i tells whether key i differs from the one after it.
  template <class Equal> PRIMTUNE_DEVICE unsigned differences(int own, Key next, int compared, Equal& equal) {
    unsigned found = 0;
#pragma unroll
    for (int first = span - Chunk<Key>::size; first >= 0; first -= Chunk<Key>::size) {
      auto chunk = staged_.chunk_at(own + first);
      if constexpr (compares_by_words<Key, Equal>) {
        found = shift_in_differences(found, Pieces<Chunk<Key>>::of(chunk), Pieces<Key>::of(next).words[0]);
      } else {
#pragma unroll
        for (int i = 0; i < Chunk<Key>::size; ++i) {
          if (first + i + 1 < compared && !equal(chunk[i], i + 1 == Chunk<Key>::size ? next : chunk[i + 1])) {
            found |= 1U << (first + i);
          }
        }
      }
      next = chunk[0];
    }
    return found;
  }

  // The same bits, of the step that starts at `start`. They mean nothing from the input's last key on.
  template <class Equal>
  PRIMTUNE_DEVICE unsigned differences_side_by_side(int start, const WarpShare& share, Equal& equal) {
    const int last_compared = share.reaches_the_end ? share.size - 2 : WarpShare::capacity - 1;
    if (last_compared < start) {
      return 0;
    }
    unsigned of_round = 0; // each lane keeps the bits of one
#pragma unroll
    for (int round = 0; round < span; ++round) {
      // Past the end a lane compares the last pair again, so that no test keeps the rounds' loads apart.
      const int i = min(start + (round * warp_size) + lane(), last_compared);
      Key key = staged_[i];
      Key next = round + 1 == span && i + 1 == WarpShare::capacity ? neighbours_[1].value() : staged_[i + 1];
      const unsigned found = __ballot_sync(all_lanes, !equal(key, next));
      of_round = lane() == round ? found : of_round;
    }
    const int round = lane() * span / warp_size;
    const unsigned low = from_lane(of_round, round);
    return __funnelshift_r(low, from_lane(of_round, round + 1), lane() * span % warp_size) & (all_lanes >> (32 - span));
  }

  static PRIMTUNE_DEVICE unsigned shift_in_differences(unsigned found, const Pieces<Chunk<Key>>& chunk, unsigned next) {
    constexpr unsigned top_bits = sizeof(Key) == 1 ? 0x80808080U : 0x80008000U;
    // Multiplying by it lines the keys' top bits up at the top of the word.
    constexpr unsigned gather = sizeof(Key) == 1 ? 0x00204081U : 0x00008001U;
#pragma unroll
    for (int i = 3; i >= 0; --i) {
      const unsigned changes = chunk.words[i] ^ __funnelshift_r(chunk.words[i], next, 8 * sizeof(Key));
      const unsigned nonzero = (((changes & ~top_bits) + ~top_bits) | changes) & top_bits;
      found = __funnelshift_l(nonzero * gather, found, 4 / sizeof(Key));
      next = chunk.words[i];
    }
    return found;
  }

  Staged<Key, Policy> staged_;
  Pieces<Key> neighbours_[2]; // just before and just after
};

// The places of a warp's set bits, in order, so that the results can be written side by side.
template <class Policy> class MarkList {
public:
  static constexpr int capacity = warp_size * Policy::items;

  // Puts all lanes' marks after the first `size`. Bit 0 of this thread's `marks` stands for place `first`. The warp
  // must meet at a barrier between writing the list and reading it.
  PRIMTUNE_DEVICE void add(int size, unsigned marks, int first) {
    const auto own = static_cast<unsigned>(__popc(marks));
    put(size + static_cast<int>(sum_through_lane(own) - own), marks, first);
  }

  // The same for this thread's alone.
  PRIMTUNE_DEVICE void put(int size, unsigned marks, int first) {
    for (int i = size + __popc(marks); marks != 0;) {
      const int bit = 31 - __clz(static_cast<int>(marks));
      places_[--i] = static_cast<unsigned short>(first + bit);
      marks ^= 1U << bit;
    }
  }

  PRIMTUNE_DEVICE int operator[](int i) const { return places_[i]; }

private:
  unsigned short places_[capacity];
};

// An array's copy goes on while an iterator is evaluated, so it starts first.
template <class Key, class Value, class Job, class OwnKeys, class OwnValues, class WarpShare>
PRIMTUNE_DEVICE void start_keyed_loads(Job& job, OwnKeys& own_keys, OwnValues& own_values, const WarpShare& share) {
  constexpr int held_bytes = width_of<Key> + width_of<Value>;
  constexpr bool values_are_an_array = is_array_of<decltype(job.values), Value>;
  if constexpr (values_are_an_array) {
    own_values.start_load(job.values + place(share.begin), share.size);
  }
  own_keys.start_load(job.keys, share);
  share.template prefetch_ahead<held_bytes>(job.keys, job.items);
  share.template prefetch_ahead<held_bytes>(job.values, job.items);
  if constexpr (!values_are_an_array) {
    own_values.start_load(job.values + place(share.begin), share.size);
  }
}

} // namespace primtune::native
// NOLINTEND(modernize-avoid-c-arrays)
