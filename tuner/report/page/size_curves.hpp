// Speed-up against size, from the comparison behind each decision.
#pragma once

#include "report/page/evidence.hpp"
#include "report/page/html.hpp"

namespace primtune::page {

struct SizePoint {
  CellComparison measured;
  // The 95% interval. Its ends meet if the samples are too few, or too alike, to give one.
  double low = 1;
  double high = 1;
};

// A curve for each shape, by its cells' runs and max_run, smallest size first.
using SizeCurves = std::map<std::pair<std::string, int>, std::vector<SizePoint>>;
SizeCurves size_curves_of(const Samples& samples);

// A panel for each form and shape, all on the same axes. Empty if no form has a comparison.
Html size_curves_figure(const Evidence& evidence);

} // namespace primtune::page
