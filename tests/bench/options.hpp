#pragma once

#include "compile/builder.hpp"

namespace primtune::benchmarks {

// From the repository's root.
inline constexpr std::string_view shipped_results = "db/results/sm_90.json";

struct Options {
  std::string results{shipped_results};
  std::vector<std::pair<std::string, std::string>> versus;
  std::string chart;
  Strings only;
  BuildSettings build;
  Strings measure_command;
  int nvcc_variants = 0;
};

// Nothing if help was asked for, and printed.
std::optional<Options> parse_options(Strings words);

} // namespace primtune::benchmarks
