#pragma once

#include "model/space.hpp"

#include <cstdint>
#include <map>
#include <random>

namespace primtune {

// Each with the weight of its promise.
using Candidates = std::map<Policy, double>;

// Seeded choices. It takes only raw numbers from the engine, since the standard's distributions differ by library.
class Sampler {
public:
  Sampler(const Space& space, std::uint64_t seed) : space_(space), engine_(seed) {}

  std::size_t below(std::size_t limit) { return engine_() % limit; }

  // Up to `count` candidates of positive weight: the promising ones, by and large, and not too like each other.
  std::vector<Policy> pick(const Candidates& candidates, std::size_t count);

private:
  [[nodiscard]] double distance(const Policy& first, const Policy& second) const;

  const Space& space_;
  std::mt19937_64 engine_;
};

} // namespace primtune
