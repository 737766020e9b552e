// The policies that a search considers next. A space has far too many for it to weigh them all.
#pragma once

#include "search/strategy.hpp"

#include <random>

namespace primtune {

// Its choices take only raw numbers from the engine, since the standard's distributions differ by library.
class Moves {
public:
  Moves(const SearchProblem& problem, const Landscape& landscape);

  // Between -1 and 1.
  double draw();

  // The shapes that the prior likes best, each with the other values that it likes best for that shape.
  [[nodiscard]] std::vector<Policy> promising(std::size_t count) const;

  // Those that differ from `policy` on one axis that takes a build.
  [[nodiscard]] std::vector<Policy> neighbours(const Policy& policy) const;

  // `policy` with each setting of the run-time axes, taking one value at random for each octave of a number.
  std::vector<Policy> settings_of(const Policy& policy);

  [[nodiscard]] Policy with_axes_of(Policy policy, const Policy& donor, Axis::Role role) const;

  // `policy` with the run-time values that the prior likes best for it.
  [[nodiscard]] Policy with_likely_settings(const Policy& policy) const;

private:
  [[nodiscard]] Policy improved(Policy policy, Axis::Role role) const;
  Space thinned();

  const Space& space_;
  const Landscape& landscape_;
  std::mt19937_64 engine_;
  Space coarse_;
  std::vector<Policy> shapes_; // most promising first
};

} // namespace primtune
