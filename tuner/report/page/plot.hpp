// Axes, and the frame that the line charts share.
#pragma once

#include "report/page/html.hpp"

#include <cstdint>
#include <vector>

namespace primtune::page {

struct Tick {
  double value = 0;
  std::string label;
};

struct Scale {
  double low = 0;
  double high = 1;
  std::vector<Tick> ticks;

  // From 0 at `low` to 1 at `high`. What lies beyond an end is put on it.
  [[nodiscard]] double share(double value) const;
};

// These cover at least the range given, and have ticks at round values.
Scale speedup_scale(double low, double high);        // with 1 in it
Scale padded_speedup_scale(double low, double high); // and with room for a mark at each end
Scale time_scale(double seconds);
Scale size_scale(std::uint64_t smallest, std::uint64_t largest); // of log2(items)

struct Plot {
  Scale across;
  Scale up; // of speed-ups
  double width = 0;
  double height = 0;

  [[nodiscard]] double x(double value) const;
  [[nodiscard]] double y(double value) const;

  // The whole chart: axes, the line of stock at 1, and `marks` on top.
  [[nodiscard]] Html draw(const std::string& description, const std::string& across_name, const Html& marks) const;
};

} // namespace primtune::page
