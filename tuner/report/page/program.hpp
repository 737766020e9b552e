#pragma once

#include "report/page/evidence.hpp"
#include "report/page/html.hpp"

namespace primtune::page {

// The time of each of a program's own calls before and after, with its sizes. It is empty if the set-up has none.
Html program_table(const Setup& setup, const std::string& setup_id);

} // namespace primtune::page
