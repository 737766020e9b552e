// A warp hands on the segments that are too long for it.
#pragma once

#include "pairs.cuh"

namespace primtune::native::sort {

// Each lane may bring one. It returns whether that found no room.
PRIMTUNE_DEVICE bool list_medium(const Lists& lists, Span own, bool is_medium) {
  const unsigned lanes = __ballot_sync(all_lanes, is_medium);
  unsigned first = 0;
  if (lane() == 0 && lanes != 0) {
    first = atomicAdd(&lists.counters->medium_segments, static_cast<unsigned>(__popc(lanes)));
  }
  const unsigned place = from_lane(first, 0) + static_cast<unsigned>(__popc(lanes & lanes_before()));
  if (is_medium && place < lists.most_medium) {
    lists.medium[place] = own;
  }
  return is_medium && place >= lists.most_medium;
}

// It returns whether the segment found room. After one that has not, none does, so the list of tiles has no holes.
template <int TileItems, int KeyBytes> PRIMTUNE_DEVICE bool list_long(const Lists& lists, Span segment) {
  const auto tiles = static_cast<unsigned>(((segment.length - 1) / TileItems) + 1);
  unsigned long long earlier = 0;
  if (lane() == 0) {
    earlier = atomicAdd(&lists.counters->reserved, (1ULL << 32U) + tiles);
  }
  earlier = from_lane(earlier, 0);
  const Tile tile{segment, static_cast<unsigned>(earlier), static_cast<unsigned>(earlier >> 32U)};
  if (tile.long_segment >= lists.most_long || tile.first_tile + tiles > lists.most_tiles) {
    return false;
  }
  if (lane() == 0) {
    atomicMax(&lists.counters->tiles, tile.first_tile + tiles);
    lists.finished[tile.long_segment] = 0;
  }
  for (auto i = static_cast<unsigned>(lane()); i < tiles; i += warp_size) {
    lists.tiles[tile.first_tile + i] = tile;
  }
  constexpr int counts = KeyBytes * digit_values;
  for (int i = lane(); i < counts; i += warp_size) {
    (lists.histograms + (1ULL * tile.long_segment * counts))[i] = 0;
  }
  return true;
}

// A segment as its offsets give it.
struct WideSpan {
  long begin;
  long length;

  [[nodiscard]] PRIMTUNE_DEVICE bool fits_a_span() const {
    constexpr long most = most_items;
    return length == 0 || (begin >= -most && length <= most && begin + length <= most);
  }
};

// The lists and the places are sized by the item count, but with a DoubleBuffer CUB sorts segments that lie beyond it.
// So a warp slowly sorts one that does not fit, a bit at a time.
template <class Pairs> PRIMTUNE_DEVICE void sort_unlisted(const Call& call, WideSpan segment) {
  const int bits = call.end_bit - call.begin_bit;
  const Passes<Pairs> passes(call, bits);
#pragma unroll 1
  for (int pass = passes.starts_with_a_copy() ? -1 : 0; pass < bits; ++pass) {
    const Move<Pairs> move = passes.move(pass, segment.begin);
    const Field<Pairs, unsigned> bit(call.begin_bit + max(pass, 0), call.begin_bit + max(pass, 0) + 1);
    const auto is_set = [&](long i) { return pass >= 0 && i < segment.length && bit.of_key(move.keys[i]) != 0; };
    long clear = segment.length;
#pragma unroll 1
    for (long first = 0; first < segment.length; first += warp_size) {
      clear -= __popc(__ballot_sync(all_lanes, is_set(first + lane())));
    }
#pragma unroll 1
    for (long first = 0, set_so_far = 0; first < segment.length; first += warp_size) {
      const long i = first + lane();
      const unsigned lanes = __ballot_sync(all_lanes, is_set(i));
      const long set_before = set_so_far + __popc(lanes & lanes_before());
      if (i < segment.length) {
        move.item(i, is_set(i) ? clear + set_before : i - set_before);
      }
      set_so_far += __popc(lanes);
    }
    __syncwarp();
  }
}

} // namespace primtune::native::sort
