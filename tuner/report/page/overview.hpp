// Speed-up and share of the copy rate, for all workloads of a set-up.
#pragma once

#include "report/page/evidence.hpp"
#include "report/page/html.hpp"

namespace primtune::page {

// Bytes per second at the largest size, over those of a copy.
struct CopyShare {
  double stock = 0;
  double in_force = 0; // the row's, or stock's again
};

std::optional<CopyShare> copy_share_of(const FormResult& result);

struct Totals {
  std::size_t forms = 0; // that were decided
  std::size_t rows = 0;
  std::size_t trials = 0;
  // The geometric mean over decided workloads of that over their forms. Stock counts as 1.
  std::optional<double> speedup;
};

Totals totals_of(const Setup& setup);

// The id of a workload's section, in the set-up with this id.
std::string anchor_of(const std::string& setup_id, const Evidence& evidence);

// Each name links to its workload's section, or where there are none, stands in for it.
Html overview_table(const Setup& setup, const std::string& setup_id, bool has_sections);

} // namespace primtune::page
