// What primtune and the library that it puts into a program say to each other. docs/architecture.md describes it.
#pragma once

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace primtune::injected {

inline constexpr int report_version = 1;

// It names the directory that holds primtune's socket, and that takes a report from each process.
inline constexpr const char* directory_variable = "PRIMTUNE_RECORD_DIRECTORY";
inline constexpr const char* keep_keys_variable = "PRIMTUNE_RECORD_KEYS"; // 0 or 1

inline constexpr const char* socket_name = "socket";

// The path of a socket must be short, and this one is, wherever the open directory lies.
inline std::string socket_path(int directory) {
  return "/proc/self/fd/" + std::to_string(directory) + "/" + socket_name;
}

// A process keeps no more than these, however long it runs.
inline constexpr std::size_t most_kernels = 4096;
inline constexpr std::size_t most_size_ranges = 512;
inline constexpr std::uint64_t most_count = std::uint64_t{1} << 58U; // a larger one is taken as unknown
inline constexpr std::size_t sample_bytes = 256 << 10;

// An unsigned integer or a pointer among a kernel's arguments.
struct Field {
  std::size_t parameter = 0;
  std::size_t offset = 0;
  std::size_t bytes = 0; // 0 if the kernel has no such field
};

// What to read from each launch of a kernel. The library knows no kernel by itself, and asks once for each.
struct WatchPlan {
  bool is_watched = false;

  // A prelude counts with the thread's next call. So does a launch in which this field is not 0.
  bool is_prelude = false;
  Field prelude_if;
  // A launch counts with the thread's last call if the launch before it left this mark.
  std::string continues;
  std::string leaves;
  // If it has these, it must also start at the bit at which that launch ended.
  Field first_bit;
  Field bits;

  // The count of items, or of segments if it has those. With `tile`, it is the one among these that fits the grid.
  std::vector<Field> counts;
  std::uint64_t tile = 0;
  bool counts_blocks = false; // the grid is the count

  // Plain arrays that show the lengths of runs or segments, or what a selection keeps. A kernel has one of these kinds.
  Field keys;
  bool are_flags = false; // in the place of keys; those that are not 0 are kept
  Field begins;
  Field ends;
  Field kept_count; // where the kernel writes it
  std::size_t element_bytes = 0;
};

// Sums over the runs or segments in some samples. A selection has only `items`, and as `ends` those that it keeps.
struct Lengths {
  std::uint64_t samples = 0;
  std::uint64_t call_items = 0; // of the sampled calls, if those have segments
  // What the samples hold, and how many runs or segments end there. A sample may cut a run.
  std::uint64_t items = 0;
  std::uint64_t ends = 0;
  // Of those that lie in a sample from end to end.
  std::uint64_t whole = 0;
  std::uint64_t whole_items = 0;
  std::uint64_t empty = 0;
  std::uint64_t longest = 0;
  double squares = 0;

  void add(const Lengths& more) {
    samples += more.samples;
    call_items += more.call_items;
    items += more.items;
    ends += more.ends;
    whole += more.whole;
    whole_items += more.whole_items;
    empty += more.empty;
    longest = std::max(longest, more.longest);
    squares += more.squares;
  }
};

// The calls whose counts lie in one narrow range.
struct SizeTally {
  std::uint64_t calls = 0;
  std::uint64_t nanoseconds = 0;
  bool is_counted = false; // or else the counts are unknown
  std::uint64_t least = 0;
  std::uint64_t most = 0;
  double total = 0;
  Lengths lengths;

  void add(const SizeTally& more) {
    least = calls == 0 ? more.least : std::min(least, more.least);
    most = std::max(most, more.most);
    is_counted = more.is_counted;
    calls += more.calls;
    nanoseconds += more.nanoseconds;
    total += more.total;
    lengths.add(more.lengths);
  }
};

// Each power of two is divided into eight ranges.
inline int size_range(std::uint64_t count) {
  int doublings = 0;
  for (; count >= 16; count /= 2) {
    ++doublings;
  }
  return (8 * doublings) + static_cast<int>(count);
}

// What the GPU did for a process.
struct Totals {
  std::uint64_t kernel_nanoseconds = 0;
  std::uint64_t transfer_nanoseconds = 0; // of copies and fills
  std::uint64_t launches = 0;             // outside graphs
  std::uint64_t reported_launches = 0;    // of those, the ones that the driver reported on
  std::uint64_t untimed = 0;              // work that had not ended, or for whose times the driver had no room
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Field, parameter, offset, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WatchPlan, is_watched, is_prelude, prelude_if, continues, leaves, first_bit, bits,
                                   counts, tile, counts_blocks, keys, are_flags, begins, ends, kept_count,
                                   element_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Lengths, samples, call_items, items, ends, whole, whole_items, empty, longest,
                                   squares)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SizeTally, calls, nanoseconds, is_counted, least, most, total, lengths)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Totals, kernel_nanoseconds, transfer_nanoseconds, launches, reported_launches,
                                   untimed)

} // namespace primtune::injected
