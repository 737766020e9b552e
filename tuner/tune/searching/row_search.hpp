#pragma once

#include "search/crossovers.hpp"
#include "tune/searching/measured_landscape.hpp"

#include <deque>

namespace primtune {

// A row that is worth confirming, with the score that its race suggests.
struct Finalist {
  Row row;
  double score = 0;
};

// Each costs a share of a shipped build, and is one more chance for noise to pass.
inline constexpr std::size_t max_finalists = 3;

// The search for a workload's row, over all of its spaces. Where a row has size classes, each space is searched for
// small inputs and for the largest. The best of those and the library's best policies are then timed at every size, and
// the finalists are classes made of them.
class RowSearch {
public:
  // `hints` are rows that won elsewhere. It throws a StockFailure if nothing can be compared with stock.
  RowSearch(Tuning& tuning, const std::set<Row>& hints, Depth depth);

  // These are as in Search.
  bool run_round();
  [[nodiscard]] bool has_had_usual_rounds() const;
  void take_leaders_of(const RowSearch& related);

  struct RaceResult {
    std::vector<Finalist> finalists;  // best first, and not all of one shape
    std::optional<Decision> fallback; // why there is no row, should none of them be confirmed
  };
  RaceResult race();

private:
  struct Part {
    const Implementation* implementation;
    bool is_for_small_inputs;
    SearchProblem problem;
    std::unique_ptr<MeasuredLandscape> landscape;
    std::unique_ptr<Search> search;
  };

  RaceResult race_policies();
  RaceResult race_classes();
  [[nodiscard]] std::set<Candidate> librarys_best() const;
  std::vector<TimedCandidate> race_candidates();
  void add_finalist(RaceResult& outcome, const Row& row, const Estimate& estimate) const;

  Tuning& tuning_;
  Session& session_;
  std::deque<Part> parts_;
};

} // namespace primtune
