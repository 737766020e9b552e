// How a call's segments are dealt out. The headers and the tuner, which launches its JIT builds itself, both follow it.
// Nothing here depends on the GPU, so neither does the order in which items are folded.
#pragma once

namespace primtune::native::reduction {

// Of a huge segment. It is also the most segments of a batch.
inline constexpr int most_parts = 1024;

// A segment that takes one block weighs one, and one more for each half of a part in it. A block offers such segments
// to the helpers while this much waits behind the next.
inline constexpr unsigned weight_to_share = 16;

// The first blocks each take a batch of neighbouring segments. The rest are helpers, for the batches with most to do.
struct Plan {
  long long segments;
  unsigned long long launch; // tells it from the others that run at the time
  unsigned batches;
  unsigned helpers;
  int per_block;
  int per_warp;
  int spread_bits;     // a short segment may take two to this many lanes that it does not need
  unsigned warp_limit; // a longer segment takes its whole block
  unsigned huge;       // from this length a segment is cut into parts
  unsigned helped;     // if no segment is this long, nothing is offered
  int part_bits;       // a part has at least two to this many items
};

// Of a policy, what the plan follows.
struct Sharing {
  int threads;
  int depth;   // the most segments of a batch, for each thread; with 0, a batch is one segment
  int blocks;  // batches grow once there are this many
  int helpers; // blocks
  int part;    // the fewest items in one, which is a power of two
};

constexpr long long divided_up(long long number, long long by) { return ((number - 1) / by) + 1; }
constexpr long long at_most(long long number, long long limit) { return number < limit ? number : limit; }

// The exponent of the first power of two that is no less.
constexpr int bits_for(long long number) {
  int bits = 0;
  while ((1LL << bits) < number) {
    ++bits;
  }
  return bits;
}

constexpr int largest_batch(int threads, int depth) { return depth == 0 ? 1 : threads * depth; }

// So that a grid's size is an int.
constexpr long long most_segments(Sharing sharing) {
  return (1LL << 30) * largest_batch(sharing.threads, sharing.depth);
}

// There is at least one segment, and at most most_segments().
constexpr Plan plan_for(long long segments, Sharing sharing, unsigned long long launch) {
  constexpr int lanes = 32;
  const int warps = sharing.threads / lanes;
  const long long wanted = at_most(divided_up(segments, sharing.blocks), largest_batch(sharing.threads, sharing.depth));
  // Each warp gets as many segments as the next, and whole turns of its lanes.
  const long long unit = wanted > sharing.threads ? sharing.threads : at_most(wanted, warps);
  const long long per_block = divided_up(wanted, unit) * unit;
  const long long per_warp = divided_up(per_block, warps);
  // A block takes its segments in turn, and its warps take theirs side by side, which pays more the more there are.
  constexpr long long most_for_a_warp = 4096;
  const long long warp_limit = at_most(lanes * per_block * per_block, most_for_a_warp);
  // Sharing a segment costs microseconds, and gains less the more others there are to keep the GPU busy.
  const long long huge = sharing.part * (segments < 16 ? 8 : at_most(segments / 2, 32));
  const long long lightest =
      per_block == 1 ? huge : (divided_up(weight_to_share, per_block - 1) - 1) * sharing.part / 2;
  return {segments,
          launch,
          static_cast<unsigned>(divided_up(segments, per_block)),
          static_cast<unsigned>(sharing.helpers),
          static_cast<int>(per_block),
          static_cast<int>(per_warp),
          bits_for(lanes) - bits_for(at_most(per_warp, lanes)),
          static_cast<unsigned>(at_most(warp_limit, huge - 1)),
          static_cast<unsigned>(huge),
          static_cast<unsigned>(at_most(lightest > warp_limit ? lightest : warp_limit + 1, huge)),
          bits_for(sharing.part)};
}

} // namespace primtune::native::reduction
