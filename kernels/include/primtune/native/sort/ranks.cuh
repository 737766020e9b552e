// A block orders a tile by one digit.
#pragma once

#include "instructions.cuh"
#include "pairs.cuh"

// NOLINTBEGIN(modernize-avoid-c-arrays, readability-redundant-typename): NVRTC has no std::array; users have C++17
namespace primtune::native::sort {

// The first threads of a block each look after a digit.
PRIMTUNE_DEVICE bool has_a_digit() { return threadIdx.x < digit_values; }

// The sum of the counts of the lower digits. All threads call it, and a barrier must come before the next call.
PRIMTUNE_DEVICE unsigned sum_before_digit(unsigned count, unsigned (&warp_totals)[digit_values / warp_size]) {
  const auto warp = static_cast<int>(threadIdx.x / warp_size);
  const unsigned through = sum_through_lane(count);
  if (has_a_digit() && lane() == warp_size - 1) {
    warp_totals[warp] = through;
  }
  __syncthreads();
  const bool is_earlier = has_a_digit() && lane() < warp;
  return through - count + sum_of_lanes(is_earlier ? warp_totals[lane()] : 0);
}

// A ballot for each bit is faster than the instruction for it, which takes a turn for each different digit.
PRIMTUNE_DEVICE unsigned lanes_with_digit(unsigned digit) {
  unsigned lanes = all_lanes;
#pragma unroll
  for (unsigned bit = 1; bit < digit_values; bit *= 2) {
    lanes &= lanes_that_agree(digit, bit);
  }
  return lanes;
}

// Of a thread's digit, in a tile.
struct Bucket {
  unsigned start;
  unsigned count;
};

// A thread's part of a tile. The warps have neighbouring parts of one size, which the lanes take in rounds, so a short
// tile is spread over all warps and takes fewer rounds. It is filled up with the last code, which stays at its end.
template <class Policy, class Pairs> class Ranks {
public:
  struct Shared {
    alignas(16) unsigned short counts[Policy::warps][digit_values];
    unsigned warp_totals[digit_values / warp_size];
  };

  typename Pairs::Code codes[Policy::items]{};
  unsigned tags[Policy::items]; // rank() sets the low halves, and the high ones are the caller's

  explicit PRIMTUNE_DEVICE Ranks(int length)
      : length_(length), rounds_(((length - 1) / Policy::threads) + 1),
        first_((static_cast<int>(threadIdx.x / warp_size) * rounds_ * warp_size) + lane()) {}

  static PRIMTUNE_DEVICE unsigned low_half(unsigned tag) { return tag & 0xffffU; }
  static PRIMTUNE_DEVICE unsigned high_half(unsigned tag) { return tag >> 16U; }

  // `work` gets each round and its place in the tile, also those that fill it up.
  template <class Work> PRIMTUNE_DEVICE void for_each_round(Work work) const {
#pragma unroll
    for (int round = 0; round < Policy::items; ++round) {
      if (round == rounds_) {
        return;
      }
      work(round, first_ + (round * warp_size));
    }
  }

  template <class Work> PRIMTUNE_DEVICE void for_each_item(Work work) const {
    const int left = min(length_ - first_, rounds_ * warp_size);
#pragma unroll
    for (int round = 0; round < Policy::items; ++round) {
      if (round * warp_size < left) {
        work(round, first_ + (round * warp_size));
      }
    }
  }

  // All loads are on their way before the first is used.
  template <class T, class Held>
  PRIMTUNE_DEVICE void load(const T* from, Held (&items)[Policy::items], T filler) const {
#pragma unroll
    for (Held& item : items) {
      item = filler;
    }
    for_each_item([&](int round, int place) { items[round] = from[place]; });
  }

  PRIMTUNE_DEVICE void load_keys(const typename Pairs::Key* from) {
    load(from, codes, Pairs::decode(Pairs::last_code));
#pragma unroll
    for (int round = 0; round < Policy::items; ++round) {
      codes[round] = Pairs::encode(static_cast<typename Pairs::Key>(codes[round]));
      tags[round] = 0;
    }
  }

  // It gives each item its place in the order by the digit. The low halves of the tags must be clear, and a barrier
  // must come before the next call.
  PRIMTUNE_DEVICE Bucket rank(Shared& shared, const Field<Pairs, unsigned>& digit) {
    unsigned short* counts = shared.counts[threadIdx.x / warp_size];
    static_assert(sizeof(shared.counts[0]) == warp_size * sizeof(uint4));
    reinterpret_cast<uint4*>(counts)[lane()] = {};
    __syncwarp();
    for_each_round([&](int round, int /*place*/) {
      const unsigned own = digit.of_code(codes[round]);
      const unsigned peers = lanes_with_digit(own);
      const unsigned rank = counts[own] + static_cast<unsigned>(__popc(peers & lanes_before()));
      __syncwarp();
      if (peers >> static_cast<unsigned>(lane()) == 1) {
        counts[own] = static_cast<unsigned short>(rank + 1);
      }
      __syncwarp();
      tags[round] += rank;
    });
    __syncthreads();
    const Bucket bucket = turn_counts_into_starts(shared);
    __syncthreads();
    for_each_round([&](int round, int /*place*/) { tags[round] += counts[digit.of_code(codes[round])]; });
    return bucket;
  }

private:
  static PRIMTUNE_DEVICE Bucket turn_counts_into_starts(Shared& shared) {
    Bucket bucket{};
    for (int warp = 0; has_a_digit() && warp < Policy::warps; ++warp) {
      bucket.count += shared.counts[warp][threadIdx.x];
    }
    bucket.start = sum_before_digit(bucket.count, shared.warp_totals);
    unsigned start = bucket.start;
    for (int warp = 0; has_a_digit() && warp < Policy::warps; ++warp) {
      const unsigned count = shared.counts[warp][threadIdx.x];
      shared.counts[warp][threadIdx.x] = static_cast<unsigned short>(start);
      start += count;
    }
    return bucket;
  }

  int length_;
  int rounds_;
  int first_;
};

} // namespace primtune::native::sort
// NOLINTEND(modernize-avoid-c-arrays, readability-redundant-typename)
