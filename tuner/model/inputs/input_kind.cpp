#include "model/inputs/input_kind.hpp"

#include <bit>

namespace primtune {
namespace {

std::vector<TimedSize> sizes_of(const InputKind& kind, const CellPlan& plan) {
  std::vector<TimedSize> chosen = kind.sizes;
  if (plan.sizes.empty()) {
    return chosen;
  }
  std::erase_if(chosen, [&](const TimedSize& size) {
    return !plan.watches_other_sizes || std::ranges::count(plan.sizes, size.items, &Cell::items) != 0;
  });
  std::ranges::for_each(chosen, [](TimedSize& size) { size.weight = 0; });
  for (const Cell& size : plan.sizes) {
    chosen.push_back(
        {size.items, size.weight, size.items > kind.long_call ? std::array{2, 2, 6} : std::array{4, 12, 24}});
  }
  std::ranges::sort(chosen, {}, &TimedSize::items);
  return chosen;
}

const std::vector<Cell>& shapes_of(const InputKind& kind, const CellPlan& plan) {
  return plan.shapes.empty() ? kind.shapes : plan.shapes;
}

void watch_tiny_calls(std::vector<Cell>& cells) {
  std::vector<Cell> tiny;
  for (const std::uint64_t items : {two_to(8), two_to(12), two_to(14)}) {
    for (const Cell& cell : cells) {
      if (cell.items == cells.front().items && items < cell.items) {
        tiny.push_back({items, cell.max_run, 0, 6, cell.runs});
      }
    }
  }
  cells.insert(cells.begin(), tiny.begin(), tiny.end());
}

void watch_hard_cases(std::vector<Cell>& cells, const std::vector<Cell>& extreme_shapes, Effort effort) {
  // On more than this, what was left in the cache is soon pushed out.
  constexpr std::uint64_t fits_the_cache = two_to(22);
  const Cell usual = middling_cell(cells);
  for (const Cell& shape : extreme_shapes) {
    watch_shape(cells, shape, effort);
  }
  watch_shape(cells, {.max_run = usual.max_run, .runs = usual.runs, .condition = unaligned_pointers}, effort);
  watch_shape(cells, {.max_run = usual.max_run, .runs = usual.runs, .condition = warm_cache}, effort, fits_the_cache);
}

} // namespace

// The unweighted sizes are there because a tile that suits 2^20 and 2^24 items can fill the GPU badly in between.
// Screening stops at 2^26, which stands in for 2^28 at a quarter of the cost.
std::vector<TimedSize> usual_sizes() {
  return {{two_to(16), 1, {4, 8, 20}},    {two_to(17), 0, {0, 0, 6}},     {two_to(18), 0, {0, 6, 6}},
          {3 * two_to(17), 0, {0, 0, 6}}, {two_to(19), 0, {0, 6, 6}},     {3 * two_to(18), 0, {0, 6, 6}},
          {two_to(20), 2, {4, 12, 24}},   {3 * two_to(19), 0, {0, 6, 6}}, {two_to(21), 0, {2, 6, 6}},
          {3 * two_to(20), 0, {0, 6, 6}}, {two_to(22), 0, {2, 6, 6}},     {3 * two_to(21), 0, {0, 6, 6}},
          {two_to(23), 0, {0, 6, 6}},     {3 * two_to(22), 0, {0, 0, 6}}, {two_to(24), 3, {4, 10, 20}},
          {two_to(25), 0, {0, 0, 6}},     {two_to(26), 0, {2, 0, 6}},     {two_to(28), 4, {0, 2, 6}}};
}

std::vector<Cell> InputKind::cells(Effort effort, std::uint64_t largest, const CellPlan& plan) const {
  const std::vector<Cell>& chosen = shapes_of(*this, plan);
  std::vector<Cell> by_size;
  for (const TimedSize& size : sizes_of(*this, plan)) {
    // With one shape in place of three, a weighted size needs more rounds to be as sure.
    const int rounds =
        size.rounds.at(static_cast<std::size_t>(effort)) * (chosen.size() > 1 || size.weight == 0 ? 1 : 3);
    if (rounds == 0 || (!by_size.empty() && by_size.back().items == largest)) {
      by_size.back().weight += size.weight;
    } else {
      by_size.push_back({std::min(size.items, largest), 0, size.weight, rounds});
    }
  }
  std::vector<Cell> all;
  for (const Cell& size : by_size) {
    for (const Cell& shape : chosen) {
      const Cell cell{size.items, shape.max_run, size.weight * shape.weight, size.rounds, shape.runs};
      const auto smaller = std::ranges::find(all.rbegin(), all.rend(), cell.shape(), &Cell::shape);
      // A size that the user gave is measured as it is.
      if (needs_a_stand_in && needs_a_stand_in(cell, effort) && smaller != all.rend() &&
          std::ranges::count(plan.sizes, cell.items, &Cell::items) == 0) {
        smaller->weight += cell.weight;
      } else {
        all.push_back(cell);
      }
    }
  }
  if (plan.watches_other_sizes && effort == Effort::confirm) {
    watch_tiny_calls(all);
  }
  if (plan.watches_other_sizes && effort != Effort::screen) {
    watch_hard_cases(all, plan.shapes.empty() ? extreme_shapes : std::vector<Cell>{}, effort);
  }
  return all;
}

void watch_shape(std::vector<Cell>& cells, Cell shape, Effort effort, std::uint64_t most_items_watched) {
  const std::uint64_t largest = cells.back().items;
  shape.weight = 0;
  shape.rounds = effort == Effort::confirm ? 6 : 4;
  // A race leaves the small sizes to a crossover.
  for (unsigned power = effort == Effort::confirm ? 8 : 22; two_to(power) < largest; power += 2) {
    shape.items = two_to(power);
    if (shape.items <= most_items_watched && std::ranges::count(cells, shape.items, &Cell::items) != 0) {
      cells.insert(std::ranges::upper_bound(cells, shape.items, {}, &Cell::items), shape);
    }
  }
}

std::vector<Cell> InputKind::shapes_for_classes() const {
  std::vector<Cell> all = shapes;
  all.insert(all.end(), more_shapes_for_classes.begin(), more_shapes_for_classes.end());
  return all;
}

std::vector<Cell> InputKind::cells_for_classes(Effort effort, std::uint64_t largest, const CellPlan& plan) const {
  InputKind wider = *this;
  wider.shapes = shapes_for_classes();
  if (needs_a_stand_in) {
    wider.needs_a_stand_in = [&](const Cell& cell, Effort /*confirm*/) { return needs_a_stand_in(cell, effort); };
  }
  std::vector<Cell> all = wider.cells(Effort::confirm, largest, plan);
  for (Cell& cell : all) {
    if (effort != Effort::confirm) {
      cell.rounds = std::max(cell.items > two_to(24) ? 2 : 4, cell.rounds / 6 * 2);
    }
  }
  std::erase_if(all, [&](const Cell& cell) { return effort == Effort::screen && cell.weight == 0; });
  return all;
}

std::uint64_t InputKind::uncut_size(const CellPlan& plan) const {
  return std::max(sizes.back().items, std::bit_ceil(sizes_of(*this, plan).back().items));
}

std::uint64_t InputKind::largest_size(std::uint64_t free_bytes, const Layout& layout, const CellPlan& plan) const {
  // Each shape's input and the outputs at full size; as much again covers the checks and the look-back state.
  // Segments of all shapes divide one input.
  const std::uint64_t inputs = layout.has_segments() ? 1 : shapes_of(*this, plan).size();
  const std::uint64_t per_item = 2 * ((layout.bytes_per_item(true) * inputs) + layout.bytes_per_item(false));
  const std::uint64_t largest =
      std::min(uncut_size(plan), std::bit_floor(free_bytes / std::max<std::uint64_t>(1, per_item)));
  return largest >= two_to(20) ? largest : 0;
}

std::uint64_t large_check_size(Effort effort, std::uint64_t largest) {
  // CUB's delays act only from 500 tiles on, which confirmation's size reaches with any tile.
  return (std::min(largest, full_size) / (effort == Effort::confirm ? 8 : 64)) + 12345;
}

} // namespace primtune
