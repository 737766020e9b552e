// A warp sorts one segment with a network. A word of it is some bits of a key above the item's place, so the order is
// stable, a comparison is one instruction, and keys and values move only once.
#pragma once

#include "network.cuh"
#include "pairs.cuh"

// NOLINTBEGIN(modernize-avoid-c-arrays, readability-redundant-typename): NVRTC has no std::array; users have C++17
namespace primtune::native::sort {

PRIMTUNE_DEVICE unsigned highest_of_lanes(unsigned word) { return max_of_lanes(word); }
PRIMTUNE_DEVICE unsigned long long highest_of_lanes(unsigned long long word) {
  const unsigned long long high = max_of_lanes(static_cast<unsigned>(word >> 32U));
  return (high << 32U) | max_of_lanes(word >> 32U == high ? static_cast<unsigned>(word) : 0);
}

template <class Pairs, int Capacity> struct WarpMemory {
  alignas(16) unsigned short origins[Capacity]; // of the items, in the order so far
  union {
    typename Pairs::Key keys[Capacity];
    typename Pairs::Value values[Capacity];
  };
};

template <int Number> inline constexpr int log2_of = 1 + log2_of<Number / 2>;
template <> inline constexpr int log2_of<1> = 0;

// Each lane has `Count` items.
template <class Pairs, int Count, class Shared> class WarpSort {
  using Code = typename Pairs::Code;

  static constexpr int place_bits = log2_of<Count * warp_size>;
  static constexpr int word_bits = 32 - place_bits; // of a key

  struct alignas(Count < 8 ? 2 * Count : 16) Origins {
    unsigned short at[Count];
  };

public:
  PRIMTUNE_DEVICE WarpSort(Shared& shared, const Call& call, int length)
      : shared_(shared), field_(call.begin_bit, call.end_bit), length_(length) {
    make_opaque(lane_); // or each round's places would stay in registers from one segment to the next
  }

  // The highest bits in which the keys differ nearly always settle their order, but for a few neighbours. If not, it
  // goes through all the bits from the lowest, as a radix sort does.
  PRIMTUNE_DEVICE void sort(const Move<Pairs>& move) {
    move.prefetch_values({0, length_}, lane(), warp_size);
    Network<Count> network;
    const int width = load_keys(move.keys, network);
    for (int next_bit = 0;; next_bit += word_bits) {
      network.sort();
      note_origins(network, next_bit == 0);
      if (next_bit == 0 ? width <= word_bits || settles_by_swaps() : next_bit >= width) {
        break;
      }
#pragma unroll
      for (int round = 0; round < Count; ++round) {
        network.words[round] = has(round) ? word_of(compared_at(round), next_bit, round) : ~0U;
      }
    }
    write(shared_.keys, move.keys_to);
    if constexpr (Pairs::has_values) {
      typename Pairs::Value values[Count];
      stage(move.values, values, shared_.values);
      write(shared_.values, move.values_to);
    }
  }

private:
  PRIMTUNE_DEVICE int place(int round) const { return (round * warp_size) + lane_; }
  PRIMTUNE_DEVICE bool has(int round) const { return round * warp_size < length_ - lane_; }
  PRIMTUNE_DEVICE Code compared_at(int round) const {
    return field_.of_key(shared_.keys[shared_.origins[place(round)]]);
  }
  PRIMTUNE_DEVICE unsigned word_of(Code compared, int first_bit, int round) const {
    return (static_cast<unsigned>((compared - lowest_) >> first_bit) << place_bits) +
           static_cast<unsigned>(place(round));
  }

  template <class T> PRIMTUNE_DEVICE void stage(const T* from, T (&items)[Count], T* to) const {
    from += lane_;
#pragma unroll
    for (int round = 0; round < Count; ++round) {
      items[round] = has(round) ? from[1L * round * warp_size] : T{};
    }
#pragma unroll
    for (int round = 0; round < Count; ++round) {
      to[place(round)] = items[round];
    }
    __syncwarp();
  }

  // It gives the network the highest bits of the keys' distances from the lowest key, and returns how many they have.
  PRIMTUNE_DEVICE int load_keys(const typename Pairs::Key* from, Network<Count>& network) {
    typename Pairs::Key keys[Count];
    stage(from, keys, shared_.keys);
    Code compared[Count];
    Code lowest = ~Code{0};
    Code highest = 0;
#pragma unroll
    for (int round = 0; round < Count; ++round) {
      compared[round] = field_.of_key(keys[round]);
      if (has(round)) {
        lowest = min(lowest, compared[round]);
        highest = max(highest, compared[round]);
      }
    }
    lowest_ = ~highest_of_lanes(~lowest);
    const int width = bit_width(highest_of_lanes(highest) - lowest_);
#pragma unroll
    for (int round = 0; round < Count; ++round) {
      network.words[round] = has(round) ? word_of(compared[round], max(width - word_bits, 0), round) : ~0U;
    }
    return width;
  }

  PRIMTUNE_DEVICE void note_origins(const Network<Count>& network, bool is_first) {
    Origins origins;
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      origins.at[i] = static_cast<unsigned short>(network.words[i] % (Count * warp_size));
    }
    if (!is_first) {
#pragma unroll
      for (unsigned short& origin : origins.at) {
        origin = shared_.origins[origin];
      }
      __syncwarp();
    }
    reinterpret_cast<Origins*>(shared_.origins)[lane()] = origins;
    __syncwarp();
  }

  // Even and odd pairs take turns. After a turn its own pairs are in order, so all are if the next swaps none.
  PRIMTUNE_DEVICE bool settles_by_swaps() {
    constexpr int most_turns = 6;
#pragma unroll 1
    for (int turn = 0; turn < most_turns; ++turn) {
      if (!swap_neighbours(turn % 2) && turn > 0) {
        return true;
      }
    }
    return false;
  }

  // It returns whether any pair was out of order.
  PRIMTUNE_DEVICE bool swap_neighbours(int first) {
    bool has_swapped = false;
#pragma unroll 1
    for (int i = first + (2 * lane_); i + 1 < length_; i += 2 * warp_size) {
      const unsigned short earlier = shared_.origins[i];
      const unsigned short later = shared_.origins[i + 1];
      if (field_.of_key(shared_.keys[later]) < field_.of_key(shared_.keys[earlier])) {
        shared_.origins[i] = later;
        shared_.origins[i + 1] = earlier;
        has_swapped = true;
      }
    }
    __syncwarp();
    return __ballot_sync(all_lanes, has_swapped) != 0;
  }

  template <class T> PRIMTUNE_DEVICE void write(const T* staged, T* to) const {
    to += lane_;
#pragma unroll
    for (int round = 0; round < Count; ++round) {
      if (has(round)) {
        to[1L * round * warp_size] = staged[shared_.origins[place(round)]];
      }
    }
    __syncwarp();
  }

  Shared& shared_;
  Field<Pairs> field_;
  int length_;
  int lane_ = lane();
  Code lowest_ = 0;
};

// With the smallest network that holds it.
template <class Pairs, int Count, class Shared>
PRIMTUNE_DEVICE void sort_by_warp(Shared& shared, const Call& call, Span segment) {
  if constexpr (Count > 2) {
    if (segment.length <= Count / 2 * warp_size) {
      sort_by_warp<Pairs, Count / 2>(shared, call, segment);
      return;
    }
  }
  WarpSort<Pairs, Count, Shared>(shared, call, segment.length).sort(Move<Pairs>::at_once(call, segment.begin));
}

} // namespace primtune::native::sort
// NOLINTEND(modernize-avoid-c-arrays, readability-redundant-typename)
