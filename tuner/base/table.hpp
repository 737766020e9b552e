#pragma once

#include "base/text.hpp"

namespace primtune {

// Columns that line up. The first row is the heading.
std::string format_table(const std::vector<Strings>& rows);

} // namespace primtune
