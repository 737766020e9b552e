// What the measurements so far say of any policy: a Gaussian process around the prior.
#pragma once

#include "search/strategy.hpp"

namespace primtune {

struct Observation {
  Policy policy;
  double merit = 0;
  Stage stage = Stage::screen;
};

class Surrogate : NotCopied {
public:
  Surrogate(const Space& space, const Landscape& landscape, std::vector<Observation> observations);
  ~Surrogate();

  // The merit that a race would show.
  [[nodiscard]] std::vector<double> expect(const std::vector<Policy>& policies) const;

  struct Choosing {
    Stage stage = Stage::screen;
    std::size_t count = 1;
    double optimism = 0; // in standard deviations
    std::function<double()> jitter;
    // Whether a candidate is out of the running once another has been chosen.
    std::function<bool(const Policy& candidate, const Policy& chosen)> excludes;
  };

  // The candidates that may well be the best. Each choice lessens the doubt about those like it, which spreads them
  // out.
  [[nodiscard]] std::vector<Policy> choose(const std::vector<Policy>& candidates, const Choosing& choosing) const;

private:
  class Model;
  std::unique_ptr<Model> model_;
};

// Sleeps of one octave last about as long as each other.
int octave_of(int value);

} // namespace primtune
