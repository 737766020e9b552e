// The standard workloads with CUB's policies alone and with PRIMTUNE_NATIVE, side by side.
#pragma once

#include "bench/api_summary.hpp"

namespace primtune::benchmarks {

// Geometric means over workloads and run shapes, of one kind of build.
struct BuildFigures {
  std::map<std::uint64_t, double> speedups; // by the weighted sizes
  double share_of_copy = 0;                 // at the largest
};

struct GroupFigures {
  std::string name;
  std::size_t workloads = 0;
  BuildFigures stock;
  BuildFigures policies;
  BuildFigures native;
};

// By operation and width of the first type, and then all together. Empty if no native row was timed.
std::vector<GroupFigures> compare_builds(const std::vector<RowTiming>& rows, double copy_rate);

std::string describe_builds(const std::vector<GroupFigures>& groups);

// The speed-ups at the largest size, as SVG.
std::string chart_builds(const std::vector<GroupFigures>& groups, const std::string& card);

} // namespace primtune::benchmarks
