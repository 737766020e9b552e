#pragma once

#include "pipeline/lineup.hpp"
#include "pipeline/measured_landscape.hpp"
#include "search/crossovers.hpp"

#include <deque>

namespace primtune {

// The search of a native workload. It looks for a kernel for small inputs and one for the largest, times the best of
// both and CUB's best policies at every size, and puts forward size classes made of those.
class ClassSearch final : public Search {
public:
  ClassSearch(Session& session, Contender& contender, const SearchProblem& problem);

  bool run_round() override;
  [[nodiscard]] bool has_run_its_course() const override;
  [[nodiscard]] std::vector<Policy> leaders() const override { return parts_.back().search->leaders(); }
  void suggest(const std::vector<Policy>& policies) override { parts_.back().search->suggest(policies); }
  // None of them is stock throughout.
  std::vector<Estimate> race() override;

private:
  struct Part {
    SearchProblem problem;
    std::unique_ptr<MeasuredLandscape> landscape;
    std::unique_ptr<Search> search;
  };

  [[nodiscard]] std::vector<Policy> cubs_best() const;
  std::vector<TimedKernel> race_kernels();

  Session& session_;
  Contender& contender_;
  std::uint64_t largest_;
  std::deque<Part> parts_; // the largest size's is last
};

} // namespace primtune
