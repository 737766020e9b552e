#pragma once

#include "base/error.hpp"

namespace primtune {

// Decides which samples the GPU took while it was throttled.
class ClockWatch {
public:
  enum class Advice { keep, drop, drop_and_warm_up };

  void set_sustained(float megahertz) { sustained_megahertz_ = megahertz; }

  // Throws if the clock stays low however often it is warmed up.
  Advice judge(float megahertz) {
    constexpr int drops_per_warm_up = 8;
    constexpr int max_drops = 8 * drops_per_warm_up;
    if (megahertz >= 0.75F * sustained_megahertz_) {
      drops_in_a_row_ = 0;
      return Advice::keep;
    }
    if (++drops_in_a_row_ == max_drops) {
      throw missing("the GPU's clock keeps dropping, so timings would mean nothing; check its cooling and power");
    }
    return drops_in_a_row_ % drops_per_warm_up == 0 ? Advice::drop_and_warm_up : Advice::drop;
  }

private:
  float sustained_megahertz_ = 0;
  int drops_in_a_row_ = 0;
};

} // namespace primtune
