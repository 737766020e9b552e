// The arguments, the storage and the grids of a segmented sort. The headers and the tuner both follow it.
#pragma once

namespace primtune::native::sort {

inline constexpr int digit_bits = 8;
inline constexpr int digit_values = 1 << digit_bits;

// Of the kernel that reads the offsets. Its warps work apart, and a small block leaves few idle beside a slow one.
inline constexpr int short_threads = 128;
inline constexpr int short_warps = short_threads / 32;

// A place in a segment must fit a tile's state.
inline constexpr unsigned long long most_items = 2'000'000'000;

// Up to so many segments, cub::DeviceSegmentedSort is one kernel. With more it waits for its stream.
inline constexpr int most_ungrouped_segments = 500;

struct Span {
  int begin;
  int length;
};

// A tile of a segment that has several. The tiles of one segment are neighbours in their list.
struct alignas(16) Tile {
  Span segment;
  unsigned first_tile;
  unsigned long_segment; // its number among those
};

struct Counters {
  unsigned long long reserved; // long segments in the high half, and their tiles in the low
  unsigned medium_segments;
  unsigned tiles; // of the long segments that found room
  unsigned tickets;
};

// The segments that are too long for a warp, in temporary storage. A medium one fits one tile.
struct Lists {
  Counters* counters;
  Span* medium;
  Tile* tiles;
  unsigned* finished;   // for each long segment, its tiles that have ended a stage
  unsigned* histograms; // for each long segment, pass and digit
  unsigned* states;     // for each tile and digit
  unsigned most_medium;
  unsigned most_long;
  unsigned most_tiles;
};

// The input may be either of the others, and is written only then.
struct Arrays {
  const void* in;
  void* out;
  void* spare;
};

struct Call {
  Arrays keys;
  Arrays values;
  int items;
  int segments;
  int begin_bit;
  int end_bit;
  int segments_per_warp;
  Lists lists;
};

// What the plan needs to know of the types and the policy.
struct Sizes {
  int key_bytes;
  int value_bytes;
  int longest_for_a_warp;
  int tile;
  int warp_items;
};

struct Plan {
  Call call;
  unsigned long long storage_bytes;
  unsigned short_blocks;
  unsigned long_blocks; // that could have work at one time. With none, the short kernel is the only one.
};

template <class T> constexpr T smaller(T first, T second) { return first < second ? first : second; }
constexpr int divided_up(int count, int by) { return count <= 0 ? 0 : ((count - 1) / by) + 1; }

// Enough that a warp has `warp_items` on average, unless that would leave a large GPU short of warps.
constexpr int segments_for_a_warp(int items, int segments, int warp_items) {
  constexpr int warps_of_a_gpu = 4096;
  const long long by_items = ((1LL * warp_items * segments) + items - 1) / items;
  return smaller(static_cast<int>(smaller(by_items, 32LL)), divided_up(segments, warps_of_a_gpu));
}

// Hands out aligned parts of storage that has any alignment. With no storage it only counts.
class Parts {
public:
  explicit Parts(void* storage)
      : storage_(static_cast<char*>(storage)),
        gap_((alignment - (reinterpret_cast<unsigned long long>(storage) % alignment)) % alignment) {}

  template <class T> T* take(unsigned long long count) {
    T* part = storage_ == nullptr ? nullptr : reinterpret_cast<T*>(storage_ + gap_ + used_);
    used_ += ((count * sizeof(T)) + alignment - 1) / alignment * alignment;
    return part;
  }

  [[nodiscard]] unsigned long long bytes() const { return used_ + alignment - 1; }

private:
  static constexpr unsigned long long alignment = 256;

  char* storage_;
  unsigned long long gap_;
  unsigned long long used_ = 0;
};

// The call has some items and segments. Its storage does not depend on its bits, and grows with both counts.
inline Plan plan_for(Call call, const Sizes& sizes, bool needs_spares, void* storage) {
  const auto most_longer_than = [&](int length) {
    return static_cast<unsigned>(smaller(call.segments, call.items / (length + 1)));
  };
  Lists& lists = call.lists;
  lists.most_medium = most_longer_than(sizes.longest_for_a_warp);
  lists.most_long = most_longer_than(sizes.tile);
  lists.most_tiles = lists.most_long == 0 ? 0 : static_cast<unsigned>(call.items / sizes.tile) + lists.most_long;
  Parts parts(storage);
  lists.counters = parts.take<Counters>(1);
  lists.medium = parts.take<Span>(lists.most_medium);
  lists.tiles = parts.take<Tile>(lists.most_tiles);
  lists.finished = parts.take<unsigned>(lists.most_long);
  lists.histograms =
      parts.take<unsigned>(1ULL * lists.most_long * digit_values * static_cast<unsigned>(sizes.key_bytes));
  lists.states = parts.take<unsigned>(1ULL * lists.most_tiles * digit_values);
  if (needs_spares) {
    call.keys.spare = parts.take<char>(static_cast<unsigned long long>(1LL * call.items * sizes.key_bytes));
    call.values.spare = parts.take<char>(static_cast<unsigned long long>(1LL * call.items * sizes.value_bytes));
  }
  call.segments_per_warp = segments_for_a_warp(call.items, call.segments, sizes.warp_items);
  return {call, parts.bytes(), static_cast<unsigned>(divided_up(call.segments, short_warps * call.segments_per_warp)),
          lists.most_medium + lists.most_tiles};
}

} // namespace primtune::native::sort
