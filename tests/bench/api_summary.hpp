// The figures that come of timing rows against stock.
#pragma once

#include "bench/timer.hpp"

namespace primtune::benchmarks {

struct RowTiming {
  PairTiming first;
  PairTiming recheck; // of the cells that looked over the limit in `first`; it has no cells if none did
  bool is_first_form = false;

  // Otherwise it has stock on both sides, and is there for stock's share of the copy rate.
  [[nodiscard]] bool is_row() const { return !first.challenger.row.empty(); }
};

bool is_over_limit(const CellComparison& cell);

// At the largest size, for the standard ones among `workloads`, apart by whether CUB has an sm_90 policy for them.
std::string describe_speedups(const std::vector<Workload>& workloads, const std::vector<RowTiming>& rows);

// Each plain row of the other workloads, at each weighted size.
std::string describe_other_rows(const std::vector<RowTiming>& rows);

// The cells that were over the limit in their recheck too, worst first.
std::string describe_slow_cells(const std::vector<RowTiming>& rows);

} // namespace primtune::benchmarks
