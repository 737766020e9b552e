// The variants that did not become a row, and why.
#pragma once

#include "report/page/evidence.hpp"
#include "report/page/html.hpp"

namespace primtune::page {

struct Rejections {
  struct Entry {
    const Trial* trial = nullptr; // the furthest that the policy came
    std::string why;
  };

  // Faults first, then those that came furthest, and last the pruned.
  std::vector<Entry> entries;
  // Policies that were only screened, which are too many to list.
  std::size_t no_faster = 0;
  std::size_t outranked = 0;
};

// It points into `evidence`.
Rejections rejections_of(const Evidence& evidence);

Html rejections_section(const Evidence& evidence);

} // namespace primtune::page
