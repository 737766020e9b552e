#include "model/cell.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

namespace primtune {
namespace {

constexpr std::array run_limits{2, 16, 256};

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

} // namespace

std::string Cell::name() const {
  const std::string size =
      std::has_single_bit(items) ? fmt::format("2^{}", std::countr_zero(items)) : std::to_string(items);
  return max_run == 0 ? size : fmt::format("{}/{}", size, max_run);
}

std::vector<Cell> default_cells(bool keyed, Effort effort, std::uint64_t largest) {
  std::vector<Cell> by_size;
  for (const Size& size : sizes) {
    // With one shape in place of three, a weighted size needs more rounds to be as sure.
    const int rounds = size.rounds.at(static_cast<std::size_t>(effort)) * (keyed || size.weight == 0 ? 1 : 3);
    const Cell cell{size.items, 0, size.weight, rounds};
    if (cell.rounds == 0 || (!by_size.empty() && by_size.back().items == largest)) {
      by_size.back().weight += cell.weight;
    } else {
      by_size.push_back(cell);
      by_size.back().items = std::min(cell.items, largest);
    }
  }
  if (!keyed) {
    return by_size;
  }
  std::vector<Cell> cells;
  for (Cell cell : by_size) {
    for (const int max_run : run_limits) {
      cell.max_run = max_run;
      cells.push_back(cell);
    }
  }
  return cells;
}

std::uint64_t largest_size_for(std::uint64_t free_bytes, std::uint64_t input_bytes_per_item,
                               std::uint64_t output_bytes_per_item, bool keyed) {
  // Each shape's input and the outputs at full size; as much again covers the checks and the look-back state.
  const std::uint64_t per_item = 2 * ((input_bytes_per_item * (keyed ? run_limits.size() : 1)) + output_bytes_per_item);
  const std::uint64_t largest = std::min(full_size, std::bit_floor(free_bytes / per_item));
  return largest >= (std::uint64_t{1} << 20U) ? largest : 0;
}

std::uint64_t large_check_size(Effort effort, std::uint64_t largest) {
  // CUB's delays act only from 500 tiles on, which confirmation's size reaches with any tile.
  return (effort == Effort::confirm ? largest / 8 : largest / 64) + 12345;
}

} // namespace primtune
