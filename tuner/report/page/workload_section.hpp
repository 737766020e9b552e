#pragma once

#include "report/page/evidence.hpp"
#include "report/page/html.hpp"

namespace primtune::page {

// `searched_elsewhere` is a link to a search of the workload on another version of the library, or empty.
Html workload_section(const Evidence& evidence, const std::string& setup_id, const std::string& setup_name,
                      const Html& searched_elsewhere);

} // namespace primtune::page
