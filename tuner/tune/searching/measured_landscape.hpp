#pragma once

#include "search/strategy.hpp"
#include "tune/tuning.hpp"

namespace primtune {

// Some sizes that have a search to themselves.
struct Band {
  std::vector<Cell> screened;
  // A race has every size, and its estimate counts these. The large band also has the top of each shape.
  std::uint64_t first = 0;
  std::uint64_t last = 0;
  bool is_small = false;
};

// The landscape of one implementation in a tuning's searched form, by JIT builds on the GPU.
class MeasuredLandscape final : public Landscape {
public:
  MeasuredLandscape(Tuning& tuning, const Implementation& implementation, std::optional<Band> band);

  [[nodiscard]] double prior(const Policy& policy) const override;
  [[nodiscard]] Policy built_as(const Policy& policy) const override;
  void prepare_sweep(const std::vector<Policy>& policies) override;
  std::vector<Estimate> measure(const std::vector<Policy>& policies, Stage stage) override;

  // The candidate may be of any implementation, and is raced now if it has not been.
  Trial raced(const Candidate& candidate);

private:
  [[nodiscard]] std::vector<Call> panel_for(Stage stage) const;
  [[nodiscard]] Estimate estimate(const Policy& policy, Stage stage);
  [[nodiscard]] TrialLog::Question question(const Candidate& candidate, Stage stage) const;
  [[nodiscard]] TrialLog::Answer attempt(const Variant& variant, Stage stage) const;
  void report(const Trial& trial) const;

  Tuning& tuning_;
  Session& session_;
  const Implementation& implementation_;
  std::optional<Band> band_;
  Call call_;
  int stock_tile_;
  Job screening_;
  Job racing_;
  std::future<void> preparing_;
};

} // namespace primtune
