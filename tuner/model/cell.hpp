#pragma once

#include "kernels/common/arguments.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace primtune {

// What a compiler cannot tell apart: an item count and an input shape.
struct Cell {
  std::uint64_t items = 0;
  int max_run = 0; // runs or segments hold 1 to max_run items; 0 for a primitive that has neither
  int weight = 0;  // in the score; a cell of weight 0 is only watched for a slowdown
  int rounds = 0;  // samples wanted of each side
  // Empty for runs of uniform length. Else "constant", "geometric" (max_run is then the mean), "zipf" with its
  // exponent, or "file" for real keys. Segments have two more, in segments.hpp.
  std::string runs;

  [[nodiscard]] std::string name() const;
  // What tells it from others of its size: "16", or "geometric:16".
  [[nodiscard]] std::string shape() const;
  // With the exponent. Throws if `runs` is none of the above.
  [[nodiscard]] std::pair<Distribution, float> distribution() const;

  bool operator==(const Cell&) const = default;
};

inline constexpr const char* runs_from_file = "file";

// What a primitive's cells differ in besides their size. A sort passes over its items many times, and so has fewer and
// smaller cells than other primitives with segments.
enum class CellKind { sizes, runs, segments, many_pass_segments };

inline bool has_segments(CellKind kind) { return kind == CellKind::segments || kind == CellKind::many_pass_segments; }

// A user's own cells: each size with each shape, weighted by the product. What is empty takes the defaults.
struct CellPlan {
  std::vector<Cell> sizes;  // by items and weight
  std::vector<Cell> shapes; // by max_run, runs and weight
  bool watches_other_sizes = true;
};

// How much measuring a policy gets.
enum class Effort { screen, race, confirm };

inline constexpr std::uint64_t full_size = std::uint64_t{1} << 28U;
// Of a cell: the JIT's kernels count items and runs in 32 bits, and some of them signed.
inline constexpr std::uint64_t most_items = std::uint64_t{1} << 30U;

// Smallest first, and none of them larger than `largest`, which is a power of two.
std::vector<Cell> default_cells(CellKind kind, Effort effort, std::uint64_t largest, const CellPlan& plan = {});

// For a row of size classes. It also watches calls of a tile or two, where it launches in another way, and a race has
// every size that confirmation has, since any of them may become a crossover.
std::vector<Cell> cells_for_classes(CellKind kind, Effort effort, std::uint64_t largest, const CellPlan& plan = {});

// The power of two that holds the largest of them when memory is no limit.
std::uint64_t uncut_size(CellKind kind, const CellPlan& plan = {});

// The largest size whose buffers fit in `free_bytes`, beside what checking needs. 0 if not even a small one does.
std::uint64_t largest_size_for(std::uint64_t free_bytes, std::uint64_t input_bytes_per_item,
                               std::uint64_t output_bytes_per_item, CellKind kind, const CellPlan& plan = {});

// The largest start of a size class that can be timed past, and checked on both sides.
std::uint64_t last_crossover(std::uint64_t largest);

// The large odd size at which a policy's output is checked.
std::uint64_t large_check_size(Effort effort, std::uint64_t largest);

} // namespace primtune
