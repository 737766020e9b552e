#pragma once

#include "report/page/evidence.hpp"

namespace primtune::page {

inline constexpr std::size_t usual_most_bytes = 10'000'000;

// One HTML file with no script, which loads nothing. Its bytes depend only on the records. To stay under `most_bytes`
// it leaves out the plots of the later set-ups, and if that is not enough, their overviews too.
std::string report_page(const std::vector<Setup>& setups, std::size_t most_bytes = usual_most_bytes);

} // namespace primtune::page
