#include "bench/cells.hpp"

#include <set>

namespace primtune::benchmarks {
namespace {

// Above it a sample's cost is mostly the kernel's, and its noise is far below the limit on a slowdown.
constexpr unsigned last_cheap_power = 24;

std::vector<std::uint64_t> unseen_sizes() {
  constexpr unsigned first_power = 16;
  std::vector<std::uint64_t> sizes;
  for (unsigned power = first_power; (std::uint64_t{1} << power) < full_size; ++power) {
    const std::uint64_t quarter = std::uint64_t{1} << (power - 2);
    const bool takes_both = power < last_cheap_power;
    if (takes_both || power % 2 == 0) {
      sizes.push_back((5 * quarter) + 1);
    }
    if (takes_both || power % 2 == 1) {
      sizes.push_back((7 * quarter) + 1);
    }
  }
  return sizes;
}

bool is_cheap(const Workload& workload, std::uint64_t items) {
  // A block for each short segment costs far more than its items do.
  return items <= (std::uint64_t{1} << (workload.layout().has_segments() ? 18 : last_cheap_power));
}

} // namespace

// Rounds are even, so that each side goes first as often as the other.
std::vector<Cell> weighted_cells(const Workload& workload, std::uint64_t largest) {
  std::vector<Cell> cells = workload.operation->inputs.cells(Effort::confirm, largest);
  std::erase_if(cells, [](const Cell& cell) { return cell.weight == 0; });
  std::ranges::stable_sort(cells, {}, &Cell::items);
  for (Cell& cell : cells) {
    cell.rounds = is_cheap(workload, cell.items) ? 30 : 10;
  }
  return cells;
}

std::vector<Cell> unseen_cells(const Workload& workload, std::uint64_t largest) {
  std::set<std::pair<int, std::string>> shapes;
  for (const Cell& cell : weighted_cells(workload, largest)) {
    shapes.emplace(cell.max_run, cell.runs);
  }
  std::vector<Cell> cells;
  for (const std::uint64_t items : unseen_sizes()) {
    for (const auto& [max_run, runs] : shapes) {
      if (items <= largest) {
        cells.push_back({.items = items,
                         .max_run = max_run,
                         .weight = 0,
                         .rounds = is_cheap(workload, items) ? 20 : 6,
                         .runs = runs});
      }
    }
  }
  return cells;
}

} // namespace primtune::benchmarks
