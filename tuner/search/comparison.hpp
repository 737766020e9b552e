// From paired samples to a score, its interval and any objection.
#pragma once

#include "model/job.hpp"

namespace primtune {

inline constexpr double default_max_regression = 0.03;
inline constexpr double regression_floor_ns = 1000;

struct CellComparison {
  Cell cell;
  double baseline_ns = 0;
  double speedup = 1;
  double standard_error = 0; // of log(speedup)
  double bytes = 0;

  [[nodiscard]] double challenger_ns() const { return baseline_ns / speedup; }
};

struct Comparison {
  std::vector<CellComparison> cells;
  // The weighted geometric mean of the speed-ups, and its 95% interval.
  double score = 1;
  double low = 1;
  double high = 1;

  [[nodiscard]] const CellComparison& worst_cell() const;

  // The largest loss in any cell, as a share of that cell's time. A cell so short that the floor is its limit counts
  // as if it took just long enough for the two limits to meet.
  [[nodiscard]] double slowdown() const;

  // Bytes per second at the largest size, as a geometric mean over its shapes.
  [[nodiscard]] double top_rate(bool of_challenger) const;
};

// There is at least one cell, and each has as many samples of one side as of the other, or a summary.
Comparison compare(const Samples& samples);

// The cells that a comparison's score, worst cell, rates and objections come from, each as a rounded summary.
Samples summarised(const Samples& samples);
// The parts of 1 to which those are rounded.
inline constexpr double parts_of_a_speedup = 1e4;
inline constexpr double parts_of_an_error = 1e5;

// Whether a cell's loss is more than that share of what a winner may lose.
bool uses_up_the_limit(const CellComparison& cell, double max_regression, double share);

// Whether a cell is too slow for a winner, with doubt counted against it.
bool is_too_slow(const CellComparison& cell, double max_regression);

// The cells in which more samples could change the outcome: none, if some cell is clearly too slow.
std::vector<std::size_t> close_calls(const Comparison& comparison, double max_regression);

// Why the challenger may not replace the baseline, if it may not. Doubt counts against it.
std::optional<std::string> objection(const Comparison& comparison, double max_regression);

// Without a margin a retune of the whole suite would often change some row for a gain that is not worth the churn.
inline constexpr double margin_to_replace = 1.005;

// Whether a challenger that has beaten stock takes the place of the baseline, which is a row.
bool replaces_a_row(const Comparison& comparison, double max_regression);

// Why a policy that wins elsewhere would do harm here, if it would. Its gain need not be sure, but its cells must be.
std::optional<std::string> regression(const Comparison& comparison, double max_regression);

// Why a row that was accepted is clearly no longer sound, if it is not. Doubt counts for it.
std::optional<std::string> refutation(const Comparison& comparison, double max_regression);

} // namespace primtune
