#include "model/inputs/segments.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <random>

namespace primtune {
namespace {

// The standard fixes an engine's numbers and leaves a distribution's open, and cells must be the same everywhere.
using Engine = std::mt19937_64;
using DrawLength = std::function<std::uint64_t(Engine&)>;

// Above 0 and at most 1.
double draw_fraction(Engine& random) { return static_cast<double>((random() >> 11U) + 1) * 0x1p-53; }

DrawLength zipf_lengths(std::uint64_t longest, double exponent) {
  std::vector<double> up_to(longest);
  double total = 0;
  for (std::uint64_t length = 1; length <= longest; ++length) {
    up_to[length - 1] = total += std::pow(static_cast<double>(length), -exponent);
  }
  return [up_to = std::move(up_to)](Engine& random) {
    const auto found = std::ranges::lower_bound(up_to, up_to.back() * draw_fraction(random));
    return static_cast<std::uint64_t>(found - up_to.begin()) + 1;
  };
}

DrawLength lengths_of(const Cell& cell) {
  const auto number = static_cast<std::uint64_t>(cell.max_run);
  if (is_only_for_segments(cell)) {
    const std::uint64_t filled_one_in = cell.runs == sparse_segments ? 4 : 1;
    return [=](Engine& random) {
      return random() % filled_one_in == 0 ? number - (number / 2) + (random() % ((number / 2 * 2) + 1)) : 0;
    };
  }
  const auto [distribution, exponent] = cell.distribution();
  if (distribution == Distribution::constant || number == 1) {
    return [=](Engine& /*random*/) { return number; };
  }
  if (distribution == Distribution::geometric) {
    return [scale = std::log1p(-1 / static_cast<double>(number))](Engine& random) {
      return 1 + static_cast<std::uint64_t>(std::log(draw_fraction(random)) / scale);
    };
  }
  if (distribution == Distribution::zipf) {
    return zipf_lengths(number, exponent);
  }
  return [=](Engine& random) { return 1 + (random() % number); };
}

// Each boundary lies up to a quarter of a segment past its even place, so that few are aligned.
std::vector<std::uint64_t> parts_of(std::uint64_t items, std::uint64_t parts, Engine& random) {
  std::vector<std::uint64_t> offsets{0};
  for (std::uint64_t part = 1; part < parts; ++part) {
    offsets.push_back((items * part / parts) + (random() % ((items / parts / 4) + 1)));
  }
  offsets.push_back(items);
  return offsets;
}

} // namespace

std::vector<std::uint64_t> segment_offsets(const Cell& cell) {
  if (cell.max_run == 0 || cell.items == 0) {
    return {0, cell.items};
  }
  Engine random(static_cast<std::uint64_t>(cell.max_run));
  if (cell.runs == segments_in_all) {
    return parts_of(cell.items, static_cast<std::uint64_t>(cell.max_run), random);
  }
  const DrawLength draw = lengths_of(cell);
  std::vector<std::uint64_t> offsets{0};
  while (offsets.back() < cell.items) {
    offsets.push_back(std::min(cell.items, offsets.back() + draw(random)));
  }
  return offsets;
}

std::uint64_t segment_count(const Cell& cell) {
  // Millions of segments take longer to draw than to time.
  thread_local std::map<std::pair<std::uint64_t, std::string>, std::uint64_t> known;
  std::uint64_t& segments = known[{cell.items, cell.shape()}];
  segments = segments == 0 ? segment_offsets(cell).size() - 1 : segments;
  return segments;
}

} // namespace primtune
