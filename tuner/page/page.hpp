#pragma once

#include "page/evidence.hpp"

namespace primtune::page {

// One HTML file with no script, which loads nothing. Its bytes depend only on the records.
std::string report_page(const std::vector<Setup>& setups);

} // namespace primtune::page
