#pragma once

#include "kernels/harness/common/arguments.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace primtune {

// What a compiler cannot tell apart: an item count and an input shape.
struct Cell {
  std::uint64_t items = 0;
  int max_run = 0; // runs or segments hold 1 to max_run items; 0 for an operation that has neither
  int weight = 0;  // in the score; a cell of weight 0 is only watched for a slowdown
  int rounds = 0;  // samples wanted of each side
  // Empty for runs of uniform length. Else "constant", "geometric" (max_run is then the mean), "zipf" with its
  // exponent, or "file" for real keys. Segments have three more, in segments.hpp.
  std::string runs;
  // Empty for the usual way of making the call. Else one of the two below, or the name of a stand-in.
  std::string condition;

  [[nodiscard]] bool has_shape() const { return max_run != 0 || !runs.empty(); }
  [[nodiscard]] std::string name() const;
  // What tells it from others of its size: "16", or "geometric:16".
  [[nodiscard]] std::string shape() const;
  // Results have one text for `runs` and `condition`, as in "constant+warm".
  [[nodiscard]] std::string stored_runs() const;
  void set_stored_runs(const std::string& text);
  // With the exponent. Throws if `runs` is none of the above.
  [[nodiscard]] std::pair<Distribution, float> distribution() const;

  bool operator==(const Cell&) const = default;
};

inline constexpr const char* runs_from_file = "file";
// In the place of a distribution, for a selection. `max_run` is then the percentage of the items that it keeps.
inline constexpr const char* percent_kept = "kept";
inline constexpr const char* unaligned_pointers = "unaligned"; // each is one element past an aligned address
inline constexpr const char* warm_cache = "warm";              // the same call has just run

// Of the first size that has a weight, the cell with the middle shape.
Cell middling_cell(const std::vector<Cell>& cells);

// Whether it has a weight, and no larger one of its shape has. A shape that is slow may end below the largest size.
bool tops_its_shape(const Cell& cell, const std::vector<Cell>& cells);

// A user's own cells: each size with each shape, weighted by the product. What is empty takes the defaults.
struct CellPlan {
  std::vector<Cell> sizes;  // by items and weight
  std::vector<Cell> shapes; // by max_run, runs and weight
  bool watches_other_sizes = true;
};

constexpr std::uint64_t two_to(unsigned power) { return std::uint64_t{1} << power; }

inline constexpr std::uint64_t full_size = two_to(28);
// Of a cell: the JIT's kernels count items and runs in 32 bits, and some of them signed.
inline constexpr std::uint64_t most_items = two_to(30);

} // namespace primtune
