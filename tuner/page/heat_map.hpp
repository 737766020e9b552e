// The best score that screening found for each shape of tile.
#pragma once

#include "page/evidence.hpp"
#include "page/html.hpp"

namespace primtune::page {

struct Shape {
  std::int64_t threads = 0;
  std::int64_t items = 0;

  auto operator<=>(const Shape&) const = default;
};

struct HeatMap {
  struct Square {
    const Trial* best = nullptr; // a failure, if nothing of this shape was timed
    std::size_t trials = 0;
  };

  std::map<Shape, Square> squares;
  std::optional<Shape> stock;
  std::optional<Shape> winner;
};

// It points into `evidence`.
HeatMap heat_map_of(const Evidence& evidence);

// The step of the colour scale for a gain in percent: from -4 to 4, and 0 for about stock's speed.
int heat_level(long percent);

// Empty if nothing was screened.
Html heat_map_figure(const Evidence& evidence);

} // namespace primtune::page
