// The inputs on which an operation is timed and checked.
#pragma once

#include "model/inputs/shape_notation.hpp"
#include "model/layout.hpp"

#include <array>
#include <functional>

namespace primtune {

// How much measuring a policy gets.
enum class Effort { screen, race, confirm };

struct TimedSize {
  std::uint64_t items;
  int weight;
  std::array<int, 3> rounds; // by Effort; even, so that each side goes first as often as the other
};

// Those of a single pass over the items, with many sizes watched between the weighted ones.
std::vector<TimedSize> usual_sizes();

// Each operation declares one. Its shapes are cells without a size.
struct InputKind {
  std::vector<TimedSize> sizes = usual_sizes();
  std::vector<Cell> shapes{{.weight = 1}};
  // Beside those in a row of size classes, whose kernels may divide the work as no policy of the library's can.
  std::vector<Cell> more_shapes_for_classes;
  // Watched beside those, unless the user gives shapes.
  std::vector<Cell> extreme_shapes;
  // A size of the user's own gets fewer samples from here on.
  std::uint64_t long_call = two_to(25);
  // Whether a cell takes so long, and shows so little, that a smaller one of its shape may carry its weight.
  std::function<bool(const Cell&, Effort)> needs_a_stand_in;
  // Whether large gains in some cells come with losses in others, which no run-time value can cure.
  bool gains_at_a_cost = false;

  // The shapes that are checked around a tile's size, and at a large size; and the one that a quick check has.
  std::vector<Cell> small_checks{{}};
  std::vector<Cell> large_checks = small_checks;
  Cell quick_check;
  // Ends a message about wrong output, as in ", equal keys".
  std::string (*describe)(const Cell& checked) = [](const Cell& /*checked*/) { return std::string(); };

  std::string key; // under which a workload file lists shapes; empty if there are none to choose
  const ShapeNotation* notation = nullptr; // of those
  std::string in_real_keys;                // what real keys have in the place of a shape, if anything
  Strings more_distributions;              // than runs of keys take

  // Smallest first, and none of them larger than `largest`, which is a power of two. Past screening, some without a
  // weight have extreme shapes, unaligned pointers or a warm cache, and confirmation adds calls of a tile or two.
  [[nodiscard]] std::vector<Cell> cells(Effort effort, std::uint64_t largest, const CellPlan& plan = {}) const;
  [[nodiscard]] std::vector<Cell> shapes_for_classes() const;
  // For a row of size classes. A race has every size that confirmation has, since any size may become a crossover.
  [[nodiscard]] std::vector<Cell> cells_for_classes(Effort effort, std::uint64_t largest,
                                                    const CellPlan& plan = {}) const;
  // The power of two that holds the largest cell when memory is no limit.
  [[nodiscard]] std::uint64_t uncut_size(const CellPlan& plan = {}) const;
  // The largest size whose buffers fit in `free_bytes`, beside what checking needs. 0 if not even a small one does.
  [[nodiscard]] std::uint64_t largest_size(std::uint64_t free_bytes, const Layout& layout,
                                           const CellPlan& plan = {}) const;
};

// Adds a cell without a weight, like `shape`, at some of the sizes that `cells` have below their largest.
void watch_shape(std::vector<Cell>& cells, Cell shape, Effort effort, std::uint64_t most_items_watched = full_size);

// The large odd size at which a policy's output is checked.
std::uint64_t large_check_size(Effort effort, std::uint64_t largest);

} // namespace primtune
