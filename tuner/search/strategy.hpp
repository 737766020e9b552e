// Searches see a Landscape of numbers, and know nothing of kernels, compilers or databases.
#pragma once

#include "model/records.hpp"
#include "model/space.hpp"
#include "search/comparison.hpp"

namespace primtune {

struct Estimate {
  Policy policy;
  bool works = false;
  double score = 0;
  double slowdown = 0; // as Comparison::slowdown
};

class Landscape : NotCopied {
public:
  virtual ~Landscape() = default;

  // As Implementation::prior, and 0 for a policy that is pruned.
  [[nodiscard]] virtual double prior(const Policy& policy) const = 0;

  // In a sweep, policies for which this is the same share one build.
  [[nodiscard]] virtual Policy built_as(const Policy& policy) const = 0;

  // These will soon be swept, so their builds may be started.
  virtual void prepare_sweep(const std::vector<Policy>& /*policies*/) {}

  // The stage is screen, sweep or race. The policies may be measured at once, and come back in order.
  virtual std::vector<Estimate> measure(const std::vector<Policy>& policies, Stage stage) = 0;
};

enum class Depth {
  alone,
  shared,     // related workloads search beside it, and pass on their leaders
  retune,     // the hints won this search on this card, before the compiler or the code changed
  brief,      // there is little to gain
  on_a_panel, // a screening sees few of the stand-ins, so the races decide
};

struct SearchProblem {
  Space space;
  Policy stock;              // empty if stock is not in this space
  std::vector<Policy> hints; // winners from elsewhere
  std::uint64_t seed = 0;
  double max_regression = default_max_regression;
  bool wants_short_rounds = false; // because time may run out
  Depth depth = Depth::alone;
  bool gains_at_a_cost = false; // large gains in some cells come with losses in others, which no delay can cure
};

// A search goes in rounds, and has a result after any of them. Given the same answers it asks the same questions, which
// is how a run resumes. The problem and the landscape must outlive it.
class Search : NotCopied {
public:
  virtual ~Search() = default;

  // False, with nothing measured, once there is nothing left to try.
  virtual bool run_round() = 0;

  // Whether it has made the rounds that it takes when no budget says otherwise.
  [[nodiscard]] virtual bool has_had_usual_rounds() const = 0;

  // The best so far, for a related workload to try; and the other end of that, which the next round takes up.
  [[nodiscard]] virtual std::vector<Policy> leaders() const { return {}; }
  virtual void suggest(const std::vector<Policy>& /*policies*/) {}

  // Measures the best again and for longer, since the best of many brief measurements are partly lucky. All that have
  // been raced come back, best first.
  virtual std::vector<Estimate> race() = 0;
};

std::unique_ptr<Search> make_adaptive_search(const SearchProblem& problem, Landscape& landscape);
std::unique_ptr<Search> make_grid_search(const SearchProblem& problem, Landscape& landscape);

// About how many policies each measures in its course.
double adaptive_search_cost(const Space& space);
double grid_search_cost(const Space& space);

// About how many of an adaptive search's measurements are not sweeps, and so wait for a build of their own.
double adaptive_search_builds(const Space& space, Depth depth);

// Whether a raced policy has a fair chance of passing confirmation.
bool is_promising(const Estimate& estimate, double max_regression);

} // namespace primtune
