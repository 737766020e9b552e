// Speed-up against size, from the comparison behind each decision.
#pragma once

#include "page/evidence.hpp"
#include "page/html.hpp"

namespace primtune::page {

struct SizePoint {
  CellComparison measured;
  // The 95% interval. Its ends meet if the samples are too few, or too alike, to give one.
  double low = 1;
  double high = 1;
};

// A curve for each max_run, smallest size first.
std::map<int, std::vector<SizePoint>> size_curves_of(const Samples& samples);

// A panel for each form and max_run, all on the same axes. Empty if no form has a comparison.
Html size_curves_figure(const Evidence& evidence);

} // namespace primtune::page
