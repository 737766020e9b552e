// What a call runs.
#pragma once

#include "model/call.hpp"

namespace primtune {

// An implementation with one of its policies, or stock.
struct Candidate {
  const Implementation* implementation = nullptr; // null for stock
  Policy policy;

  [[nodiscard]] bool is_stock() const { return implementation == nullptr; }
  [[nodiscard]] std::string name() const { return is_stock() ? "stock" : implementation->description().name; }
  [[nodiscard]] bool repeats() const { return !is_stock() && implementation->repeats(); }
  // The items that a block takes; 0 for stock, which only a build can tell.
  [[nodiscard]] int tile() const;

  bool operator==(const Candidate&) const = default;
  auto operator<=>(const Candidate& other) const {
    return std::pair(name(), policy) <=> std::pair(other.name(), other.policy);
  }
};

struct SizeClass {
  std::uint64_t from = 0;
  Candidate candidate;

  auto operator<=>(const SizeClass&) const = default;
};

// A search chooses up to four, and confirming may give a range within one to stock.
inline constexpr std::size_t max_size_classes = 7;

// A candidate for each range of a run-time value. A call whose row is empty has none.
struct Row {
  std::vector<SizeClass> classes; // ascending; below the first, stock runs
  std::size_t by = 0;             // which of the operation's run-time values

  static Row of(Candidate candidate) { return {{{0, std::move(candidate)}}}; }
  [[nodiscard]] bool empty() const { return classes.empty(); }
  // Where it starts. Only a row of the default build starts past 0, since size classes have stock as a candidate.
  [[nodiscard]] std::uint64_t crossover() const { return empty() ? 0 : classes.front().from; }
  [[nodiscard]] Row with_crossover(std::uint64_t from) const;
  // With only the candidates that repeat, which take over the others' sizes. It may be empty.
  [[nodiscard]] Row repeating() const;
  [[nodiscard]] Candidate candidate_at(std::uint64_t value) const;
  // How a candidate of it is known to fault on this version of the library, if one is.
  [[nodiscard]] std::optional<std::string> known_fault(int library_series) const;

  auto operator<=>(const Row&) const = default;
};

// How rows are shown and stored: "native threads=128 ...; from=1048576 cub threads=256 ...; from=16777216 stock".
// A lone candidate of the first implementation that is searched is just its values, and then any crossover as
// "from=65536". An empty row is empty text.
// A row that chooses by another value than the operation's first names it, as in "from_segments=4096".
std::string format_row(const Workload& workload, const Row& row);
Row parse_row(const Workload& workload, const std::string& text);

// Short enough for a table.
std::string brief_row(const Workload& workload, const Row& row);

// As Implementation::prune, for all of its candidates.
std::optional<std::string> why_pruned(const Workload& workload, const Row& row, int stock_tile, int library_series);

} // namespace primtune
