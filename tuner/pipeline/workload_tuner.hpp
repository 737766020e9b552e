#pragma once

#include "pipeline/cohorts.hpp"
#include "pipeline/measured_landscape.hpp"
#include "pipeline/standings.hpp"

namespace primtune {

// One workload's search, and the finalists that it puts forward.
class WorkloadTuner {
public:
  // It throws a StockFailure if there is to be a search and nothing can be compared with stock.
  WorkloadTuner(Session& session, const Task& task, Depth depth);

  [[nodiscard]] const Workload& workload() const { return contender_.task.workload; }
  [[nodiscard]] const Policy& stock_policy() const { return contender_.stock.policy; }
  Standings& standings() { return standings_; }
  Search& search() { return *search_; }
  [[nodiscard]] bool retunes() const { return problem_.depth == Depth::retune; }

  // Races the best so far. The finalists are those with a fair chance, best first, and not all of one shape.
  void choose_finalists();
  [[nodiscard]] const std::vector<Estimate>& finalists() const { return finalists_; }

  // How its forms stand, as the end of the search or only of confirming the rows that it had.
  std::vector<Decision> decisions(bool after_search);

private:
  Session& session_;
  Contender contender_;
  Standings standings_;
  SearchProblem problem_;
  std::unique_ptr<MeasuredLandscape> landscape_; // a native workload's search has its own
  std::unique_ptr<Search> search_;
  std::vector<Estimate> finalists_;
};

// Each costs a share of an nvcc build, and is one more chance for noise to pass.
inline constexpr std::size_t max_finalists = 3;

// Whether the database already holds the decisions that these settings would reach. A budget can always go further.
bool is_already_tuned(const Session& session, const Task& task);

// How far a member of that cohort searches.
Depth depth_of(const Session& session, const Task& task, const Cohort& cohort);

// It returns stock, and builds both side by side.
Variant stock_and_fixture(Builder& builder, const Workload& workload);

} // namespace primtune
