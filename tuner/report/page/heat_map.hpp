// The best score that screening found for each shape of tile.
#pragma once

#include "report/page/evidence.hpp"
#include "report/page/html.hpp"

namespace primtune::page {

struct Shape {
  std::int64_t threads = 0;
  std::int64_t items = 0;

  auto operator<=>(const Shape&) const = default;
};

// The least gain or loss, in percent, of each step of colour.
using HeatSteps = std::array<long, 4>;
inline constexpr HeatSteps usual_steps{2, 5, 10, 20};

struct HeatMap {
  struct Square {
    const Trial* best = nullptr; // a failure, if nothing of this shape was timed
    std::size_t trials = 0;
  };

  std::map<Shape, Square> squares;
  std::optional<Shape> stock;
  std::optional<Shape> winner;
  HeatSteps gain_steps = usual_steps;

  // The colour of a gain in percent: from -4 to 4, and 0 for about stock's speed.
  [[nodiscard]] int level_of(long percent) const;
};

// It points into `evidence`.
HeatMap heat_map_of(const Evidence& evidence);

// Empty if nothing was screened.
Html heat_map_figure(const Evidence& evidence);

} // namespace primtune::page
