#include "report/page/plot.hpp"

#include "model/inputs/cell.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace primtune::page {
namespace {

constexpr double left_margin = 50;
constexpr double right_margin = 18;
constexpr double top_margin = 10;
constexpr double bottom_margin = 40;
constexpr double most_steps = 6;

// The least of 1, 2 or 5 times a power of ten that crosses `span` in few enough steps.
double round_step(double span) {
  const double least = span / most_steps;
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least) {
      return factor * power;
    }
  }
  return 10 * power;
}

// A tick at each multiple of `step` in the range.
template <class Label> Scale stepped_scale(double low, double high, double step, Label label) {
  constexpr double slack = 1e-9;
  Scale scale{low, high, {}};
  const auto last = static_cast<int>(std::floor((high / step) + slack));
  for (auto i = static_cast<int>(std::ceil((low / step) - slack)); i <= last; ++i) {
    scale.ticks.push_back({i * step, label(i * step)});
  }
  return scale;
}

} // namespace

double Scale::share(double value) const { return std::clamp((value - low) / (high - low), 0.0, 1.0); }

Scale speedup_scale(double low, double high) {
  constexpr double least_span = 0.02;
  low = std::min(low, 1.0);
  high = std::max({high, 1.0, low + least_span});
  const double step = std::max(0.01, round_step(high - low));
  const int decimals = std::max(0, static_cast<int>(std::ceil(-std::log10(step) - 1e-9)));
  return stepped_scale(low, high, step, [&](double value) { return fmt::format("{:.{}f}×", value, decimals); });
}

Scale padded_speedup_scale(double low, double high) {
  const double padding = 0.05 * (std::max(high, 1.0) - std::min(low, 1.0));
  return speedup_scale(std::max(0.0, std::min(low, 1.0) - padding), std::max(high, 1.0) + padding);
}

Scale time_scale(double seconds) {
  seconds = std::max(1.0, seconds);
  double unit = 1;
  std::string_view name = "s";
  if (seconds > 5 * 3600) {
    unit = 3600;
    name = "h";
  } else if (seconds > 5 * 60) {
    unit = 60;
    name = "min";
  }
  return stepped_scale(0, seconds, unit * round_step(seconds / unit),
                       [&](double value) { return fmt::format("{:g} {}", value / unit, name); });
}

Scale size_scale(std::uint64_t smallest, std::uint64_t largest) {
  const auto exponent = [](std::uint64_t items) {
    return std::log2(std::clamp(static_cast<double>(items), 1.0, 0x1p62));
  };
  const double low = std::floor(exponent(smallest));
  const double high = std::max(low + 1, std::ceil(exponent(largest)));
  const double step = std::bit_ceil(static_cast<unsigned>(std::ceil((high - low) / 5)));
  return stepped_scale(low, high, step, [](double power) {
    return Cell{.items = std::uint64_t{1} << static_cast<unsigned>(power)}.name();
  });
}

double Plot::x(double value) const {
  return left_margin + (across.share(value) * (width - left_margin - right_margin));
}

double Plot::y(double value) const {
  return top_margin + ((1 - up.share(value)) * (height - top_margin - bottom_margin));
}

Html Plot::draw(const std::string& description, const std::string& across_name, const Html& marks) const {
  Html grid = markup("M{:g} {:g}H{:g}", x(across.low), y(up.low), x(across.high));
  Html labels;
  for (const auto& [value, label] : up.ticks) {
    grid += markup("M{:g} {:.1f}H{:g}", x(across.low), y(value), x(across.high));
    labels += markup(R"(<text class="up" x="{:g}" y="{:.1f}">{}</text>)", left_margin - 8, y(value) + 4, label);
  }
  for (const auto& [value, label] : across.ticks) {
    grid += markup("M{:.1f} {:g}v5", x(value), y(up.low));
    labels += markup(R"(<text x="{:.1f}" y="{:g}">{}</text>)", x(value), y(up.low) + 19, label);
  }
  labels +=
      markup(R"(<text x="{:g}" y="{:g}">{}</text>)", (x(across.low) + x(across.high)) / 2, height - 4, across_name);
  return from_template("plot.svg", {{"SIZE", markup("{:g} {:g}", width, height)},
                                    {"DESCRIPTION", Html::text(description)},
                                    {"GRID", grid},
                                    {"STOCK", markup("M{:g} {:.1f}H{:g}", x(across.low), y(1), x(across.high))},
                                    {"LABELS", labels},
                                    {"MARKS", marks}});
}

} // namespace primtune::page
