// Searches see a Landscape of numbers, and know nothing of kernels, compilers or databases.
#pragma once

#include "model/records.hpp"
#include "model/space.hpp"
#include "search/comparison.hpp"

#include <cstdint>
#include <vector>

namespace primtune {

struct Estimate {
  Policy policy;
  bool works = false;
  double score = 0;
  double slowdown = 0; // as Comparison::slowdown
  Resources resources;
};

class Landscape {
public:
  Landscape() = default;
  Landscape(const Landscape&) = delete;
  Landscape& operator=(const Landscape&) = delete;
  virtual ~Landscape() = default;

  // 0 for a policy that is pruned.
  [[nodiscard]] virtual double prior(const Policy& policy) const = 0;

  // In a sweep, policies for which this is the same share one build.
  [[nodiscard]] virtual Policy built_as(const Policy& policy) const = 0;

  // The stage is screen, sweep or race. The policies may be measured at once, and come back in order.
  virtual std::vector<Estimate> measure(const std::vector<Policy>& policies, Stage stage) = 0;
};

struct SearchProblem {
  Space space;
  Policy stock;
  std::vector<Policy> hints; // winners from elsewhere
  std::uint64_t seed = 0;
  double max_regression = default_max_regression;
};

// Each returns the policies that it raced, best first. Given the same answers, each asks the same questions, which is
// how a run resumes.
std::vector<Estimate> adaptive_search(const SearchProblem& problem, Landscape& landscape);
std::vector<Estimate> grid_search(const SearchProblem& problem, Landscape& landscape);

// About how many policies each measures.
double adaptive_search_cost(const Space& space);
double grid_search_cost(const Space& space);

// Whether a raced policy has a fair chance of passing confirmation.
bool is_promising(const Estimate& estimate, double max_regression);

} // namespace primtune
