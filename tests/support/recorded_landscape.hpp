#pragma once

#include "model/call.hpp"
#include "search/strategy.hpp"

#include <set>

namespace primtune::testing {

// A grid search's screenings from a real GPU, replayed. tests/landscapes/README.md describes the files.
class RecordedLandscape final : public Landscape {
public:
  explicit RecordedLandscape(const fs::path& file);

  // Its space is narrowed to what was recorded.
  [[nodiscard]] SearchProblem problem(std::uint64_t seed) const;

  [[nodiscard]] double prior(const Policy& policy) const override;
  [[nodiscard]] Policy built_as(const Policy& policy) const override;
  std::vector<Estimate> measure(const std::vector<Policy>& policies, Stage stage) override;

  [[nodiscard]] std::vector<Policy> policies() const;

  // How far a policy's recorded merit is behind the best one's, as a logarithm.
  [[nodiscard]] double regret(const Policy& policy) const;

  std::vector<std::pair<Stage, Policy>> asked;
  std::set<Policy> builds;

private:
  Workload workload_;
  Space space_;
  Policy stock_;
  std::map<Policy, Estimate> recorded_;
};

} // namespace primtune::testing
