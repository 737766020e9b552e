// The inputs of each kind of call. Their lengths are drawn anew, and are not the ones that the tuner timed.
#pragma once

#include "calls.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <string>

namespace best_of_cub {

struct Shape {
  std::string name;
  int number = 0;
};

// Each is a line of a table, and has a column for each shape.
inline std::vector<int> sizes_for(Kind kind) {
  switch (kind) {
  case Kind::scan:
    return {1 << 12, 1 << 14, 1 << 16, 1 << 18, 1 << 20, 1 << 22, 1 << 24, 1 << 26, 1 << 28};
  case Kind::on_runs:
  case Kind::selection:
    return {300, 5'003, 1 << 16, 300'007, 1 << 20, 3'000'017, 1 << 24, 1 << 28};
  case Kind::sort:
    return {70'001, 1 << 20, 1 << 24};
  case Kind::reduction_by_size:
    return {70'001, 1 << 20, 1 << 23, 1 << 26};
  default:
    return {70'001, 1 << 20, 1 << 26};
  }
}

inline std::vector<Shape> shapes_for(Kind kind) {
  std::vector<Shape> shapes;
  switch (kind) {
  case Kind::scan:
    return {{"whole", 1}};
  case Kind::on_runs:
    return {{"runs", 2}, {"runs", 16}, {"runs", 256}};
  case Kind::selection:
    return {{"kept", 0}, {"kept", 1}, {"kept", 50}, {"kept", 99}, {"kept", 100}};
  case Kind::reduction_by_size:
    for (const int size : {2, 16, 17, 32, 64, 128, 512, 513, 1024, 2047, 4095, 65536}) {
      shapes.push_back({"each", size});
    }
    return shapes;
  default:
    return {{"about", 2},     {"about", 16},     {"about", 128},  {"about", 1024},
            {"about", 65536}, {"skewed", 65536}, {"sparse", 256}, {"parts", 8}};
  }
}

inline std::vector<int> offsets_for(const Shape& shape, int items) {
  std::mt19937 random(shape.number);
  std::vector<double> weights;
  for (int length = 1; shape.name == "skewed" && length <= shape.number; ++length) {
    weights.push_back(std::pow(length, -1.5));
  }
  std::discrete_distribution<int> skewed(weights.begin(), weights.end());
  const int usual = shape.name == "parts" ? items / shape.number : shape.number;
  std::uniform_int_distribution<int> about(usual / 2, usual + (usual / 2));
  std::vector<int> offsets{0};
  while (offsets.back() < items) {
    const bool is_last_part = shape.name == "parts" && static_cast<int>(offsets.size()) == shape.number;
    const int length = is_last_part                                  ? items
                       : shape.name == "skewed"                      ? 1 + skewed(random)
                       : shape.name == "sparse" && random() % 4 != 0 ? 0
                       : shape.name == "parts"                       ? usual - (about(random) / 16)
                                                                     : about(random);
    offsets.push_back(std::min(items, offsets.back() + length));
  }
  return offsets;
}

} // namespace best_of_cub
