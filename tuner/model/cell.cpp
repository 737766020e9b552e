#include "model/cell.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "model/segments.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <span>

namespace primtune {
namespace {

struct Size {
  std::uint64_t items;
  int weight;
  std::array<int, 3> rounds; // by Effort; even, so that each side goes first as often as the other
};

constexpr std::uint64_t two_to(unsigned power) { return std::uint64_t{1} << power; }

// The unweighted sizes are there because a tile that suits 2^20 and 2^24 items can fill the GPU badly in between.
// Screening stops at 2^26, which stands in for 2^28 at a quarter of the cost.
constexpr std::array sizes{
    Size{two_to(16), 1, {4, 8, 20}},    Size{two_to(17), 0, {0, 0, 6}},     Size{two_to(18), 0, {0, 6, 6}},
    Size{3 * two_to(17), 0, {0, 0, 6}}, Size{two_to(19), 0, {0, 6, 6}},     Size{3 * two_to(18), 0, {0, 6, 6}},
    Size{two_to(20), 2, {4, 12, 24}},   Size{3 * two_to(19), 0, {0, 6, 6}}, Size{two_to(21), 0, {2, 6, 6}},
    Size{3 * two_to(20), 0, {0, 6, 6}}, Size{two_to(22), 0, {2, 6, 6}},     Size{3 * two_to(21), 0, {0, 6, 6}},
    Size{two_to(23), 0, {0, 6, 6}},     Size{3 * two_to(22), 0, {0, 0, 6}}, Size{two_to(24), 3, {4, 10, 20}},
    Size{two_to(25), 0, {0, 0, 6}},     Size{two_to(26), 0, {2, 0, 6}},     Size{two_to(28), 4, {0, 2, 6}}};

// Segments come in five shapes, and their blocks do not wait for each other, so there is less to watch between sizes.
constexpr std::array segmented_sizes{Size{two_to(16), 1, {2, 6, 16}}, Size{two_to(18), 0, {0, 4, 6}},
                                     Size{two_to(20), 2, {2, 6, 16}}, Size{two_to(22), 0, {0, 4, 6}},
                                     Size{two_to(24), 3, {2, 4, 10}}, Size{two_to(26), 0, {0, 2, 4}},
                                     Size{two_to(28), 4, {2, 2, 4}}};

// At 2^23 the longest segments are about one for each multiprocessor, and a small tile loses most.
constexpr std::array many_pass_sizes{Size{two_to(16), 1, {2, 4, 10}}, Size{two_to(18), 0, {0, 2, 6}},
                                     Size{two_to(20), 2, {2, 2, 6}},  Size{two_to(22), 0, {2, 2, 4}},
                                     Size{two_to(23), 0, {0, 2, 4}},  Size{two_to(24), 3, {2, 2, 4}}};

std::span<const Size> usual_sizes(CellKind kind) {
  if (!has_segments(kind)) {
    return sizes;
  }
  return kind == CellKind::segments ? std::span<const Size>(segmented_sizes) : many_pass_sizes;
}

std::vector<Size> sizes_of(CellKind kind, const CellPlan& plan) {
  std::vector<Size> chosen(usual_sizes(kind).begin(), usual_sizes(kind).end());
  if (plan.sizes.empty()) {
    return chosen;
  }
  std::erase_if(chosen, [&](const Size& size) {
    return !plan.watches_other_sizes || std::ranges::count(plan.sizes, size.items, &Cell::items) != 0;
  });
  std::ranges::for_each(chosen, [](Size& size) { size.weight = 0; });
  for (const Cell& size : plan.sizes) {
    // A long call needs fewer samples than a short one.
    const bool is_long = size.items > usual_sizes(kind).back().items / (has_segments(kind) ? 64 : 8);
    chosen.push_back({size.items, size.weight, is_long ? std::array{2, 2, 6} : std::array{4, 12, 24}});
  }
  std::ranges::sort(chosen, {}, &Size::items);
  return chosen;
}

std::vector<Cell> shapes_of(CellKind kind, const CellPlan& plan) {
  if (kind == CellKind::sizes) {
    return {{0, 0, 1}};
  }
  if (!plan.shapes.empty()) {
    return plan.shapes;
  }
  if (kind == CellKind::runs) {
    return {{0, 2, 1}, {0, 16, 1}, {0, 256, 1}};
  }
  return {{0, 16, 1, 0, segments_of_about},
          {0, 1024, 1, 0, segments_of_about},
          {0, 65536, 1, 0, segments_of_about},
          {0, 65536, 1, 0, "zipf1.5"},
          {0, 256, 1, 0, sparse_segments}};
}

// Short segments fill the GPU early, and take long at large sizes, so a smaller size may stand in for those.
// Long ones are quick, and only large sizes show what they lose to a small tile.
bool needs_a_stand_in(const Cell& cell, CellKind kind, Effort effort) {
  const unsigned last_power = (kind == CellKind::segments ? 24 : 20) + (effort == Effort::screen ? 0 : 2);
  const bool is_long = cell.runs == segments_of_about && cell.max_run >= 1024;
  const bool counts_for_a_row = effort == Effort::confirm && cell.weight > 0;
  return has_segments(kind) && !counts_for_a_row && !is_long && cell.items > two_to(last_power);
}

} // namespace

std::string Cell::name() const {
  const std::string size =
      std::has_single_bit(items) ? fmt::format("2^{}", std::countr_zero(items)) : std::to_string(items);
  return max_run == 0 ? size : size + "/" + shape();
}

std::string Cell::shape() const {
  if (runs == runs_from_file) {
    return runs;
  }
  return runs.empty() ? std::to_string(max_run) : fmt::format("{}:{}", runs, max_run);
}

std::pair<Distribution, float> Cell::distribution() const {
  static const std::map<std::string, Distribution> plain{{"", Distribution::uniform},
                                                         {runs_from_file, Distribution::uniform},
                                                         {"constant", Distribution::constant},
                                                         {"geometric", Distribution::geometric}};
  if (plain.contains(runs)) {
    return {plain.at(runs), 0};
  }
  float exponent = 0;
  const char* const end = runs.data() + runs.size();
  if (!runs.starts_with("zipf") || std::from_chars(runs.data() + 4, end, exponent).ptr != end || !(exponent > 0)) {
    throw bad_input("'{}' is not a distribution of runs", printable(runs.substr(0, 40)));
  }
  return {Distribution::zipf, exponent};
}

std::uint64_t uncut_size(CellKind kind, const CellPlan& plan) {
  return std::max(usual_sizes(kind).back().items, std::bit_ceil(sizes_of(kind, plan).back().items));
}

std::vector<Cell> default_cells(CellKind kind, Effort effort, std::uint64_t largest, const CellPlan& plan) {
  const std::vector<Cell> shapes = shapes_of(kind, plan);
  std::vector<Cell> by_size;
  for (const Size& size : sizes_of(kind, plan)) {
    // With one shape in place of three, a weighted size needs more rounds to be as sure.
    const int rounds =
        size.rounds.at(static_cast<std::size_t>(effort)) * (shapes.size() > 1 || size.weight == 0 ? 1 : 3);
    const Cell cell{size.items, 0, size.weight, rounds};
    if (cell.rounds == 0 || (!by_size.empty() && by_size.back().items == largest)) {
      by_size.back().weight += cell.weight;
    } else {
      by_size.push_back(cell);
      by_size.back().items = std::min(cell.items, largest);
    }
  }
  std::vector<Cell> cells;
  for (const Cell& size : by_size) {
    for (const Cell& shape : shapes) {
      const Cell cell{size.items, shape.max_run, size.weight * shape.weight, size.rounds, shape.runs};
      const auto smaller = std::ranges::find(cells.rbegin(), cells.rend(), cell.shape(), &Cell::shape);
      // A size that the user gave is measured as it is.
      if (needs_a_stand_in(cell, kind, effort) && smaller != cells.rend() &&
          std::ranges::count(plan.sizes, cell.items, &Cell::items) == 0) {
        smaller->weight += cell.weight;
      } else {
        cells.push_back(cell);
      }
    }
  }
  return cells;
}

std::vector<Cell> cells_for_classes(CellKind kind, Effort effort, std::uint64_t largest, const CellPlan& plan) {
  if (effort == Effort::screen) {
    return default_cells(kind, effort, largest, plan);
  }
  std::vector<Cell> cells = default_cells(kind, Effort::confirm, largest, plan);
  std::vector<Cell> tiny;
  for (const std::uint64_t items : {two_to(8), two_to(12), two_to(14)}) {
    for (const Cell& cell : cells) {
      if (plan.watches_other_sizes && cell.items == cells.front().items && items < cell.items) {
        tiny.push_back({items, cell.max_run, 0, 6, cell.runs});
      }
    }
  }
  cells.insert(cells.begin(), tiny.begin(), tiny.end());
  for (Cell& cell : cells) {
    if (effort == Effort::race) {
      cell.rounds = std::max(cell.items > two_to(24) ? 2 : 4, cell.rounds / 6 * 2);
    }
  }
  return cells;
}

std::uint64_t largest_size_for(std::uint64_t free_bytes, std::uint64_t input_bytes_per_item,
                               std::uint64_t output_bytes_per_item, CellKind kind, const CellPlan& plan) {
  // Each shape's input and the outputs at full size; as much again covers the checks and the look-back state.
  // Segments of all shapes divide one input.
  const std::uint64_t inputs = has_segments(kind) ? 1 : shapes_of(kind, plan).size();
  const std::uint64_t per_item = 2 * ((input_bytes_per_item * inputs) + output_bytes_per_item);
  const std::uint64_t largest = std::min(uncut_size(kind, plan), std::bit_floor(free_bytes / per_item));
  return largest >= (std::uint64_t{1} << 20U) ? largest : 0;
}

std::uint64_t last_crossover(std::uint64_t largest) { return std::min(largest, full_size) / 4; }

std::uint64_t large_check_size(Effort effort, std::uint64_t largest) {
  // CUB's delays act only from 500 tiles on, which confirmation's size reaches with any tile.
  return (std::min(largest, full_size) / (effort == Effort::confirm ? 8 : 64)) + 12345;
}

} // namespace primtune
