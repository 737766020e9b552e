// A program's view of its own rows: the time of each call in one run, before and after.
#pragma once

#include "optimize/optimize.hpp"

namespace primtune {

struct CallTime {
  struct Size {
    std::uint64_t items = 0;
    double calls = 0;
    double stock_us = 0; // of one call
    double tuned_us = 0;
  };

  std::vector<Size> sizes;
  double stock_us = 0;
  double tuned_us = 0;
};

// For a decision on a program's own call. Without its row, it takes stock's time.
CallTime time_of(const Decision& decision, bool has_row);

// What `primtune optimize` prints. Its last line gives the gain of the whole program.
std::string optimized_text(const Optimized& optimized);

} // namespace primtune
