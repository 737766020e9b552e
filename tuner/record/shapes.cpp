#include "record/shapes.hpp"

#include "model/inputs/segments.hpp"

#include <fmt/format.h>

#include <cmath>

namespace primtune {
namespace {

struct Moments {
  double mean = 0;
  double mean_square = 0;

  // The standard deviation, as a share of the mean.
  [[nodiscard]] double spread() const {
    return mean == 0 ? 0 : std::sqrt(std::max(0.0, mean_square - (mean * mean))) / mean;
  }
};

Moments zipf_moments(int longest, double exponent) {
  double total = 0;
  Moments sums;
  // Long lengths are taken in bands of a hundredth, within which the odds hardly change.
  for (int first = 1, band = 1; first <= longest; first += band) {
    band = std::min(1 + (first / 100), longest + 1 - first);
    const double length = first + ((band - 1) / 2.0);
    const double odds = band * std::pow(length, -exponent);
    total += odds;
    sums = {sums.mean + (odds * length), sums.mean_square + (odds * length * length)};
  }
  return {sums.mean / total, sums.mean_square / total};
}

Moments moments_of(const Cell& shape) {
  const double number = shape.max_run;
  if (shape.runs == segments_in_all) {
    const double length = static_cast<double>(shape.items) / number;
    return {length, length * length};
  }
  if (is_only_for_segments(shape)) {
    const double filled = shape.runs == sparse_segments ? 0.25 : 1;
    const double half = std::floor(number / 2);
    return {filled * number, filled * ((number * number) + (half * (half + 1) / 3))};
  }
  const auto [distribution, exponent] = shape.distribution();
  if (distribution == Distribution::zipf) {
    return zipf_moments(shape.max_run, exponent);
  }
  if (distribution == Distribution::uniform) {
    return {(number + 1) / 2, (number + 1) * ((2 * number) + 1) / 6};
  }
  return {number, distribution == Distribution::geometric ? number * ((2 * number) - 1) : number * number};
}

Cell shape_with(double number, std::string distribution) {
  constexpr double longest = 1 << 20;
  return {.max_run = static_cast<int>(std::clamp(std::round(number), 1.0, longest)), .runs = std::move(distribution)};
}

} // namespace

// Where a sample cuts no run, the whole ones give the same figure. Where it does, they would leave out the longest.
double mean_length(const injected::Lengths& lengths) {
  return static_cast<double>(lengths.items) / static_cast<double>(std::max<std::uint64_t>(lengths.ends, 1));
}

double mean_length(const Cell& shape) { return moments_of(shape).mean; }

nlohmann::ordered_json profiled_lengths(const injected::Lengths& lengths) {
  return {{"lengths", {{"samples", lengths.samples}, {"mean", mean_length(lengths)}, {"longest", lengths.longest}}}};
}

Cell nearest_shape(const injected::Lengths& lengths, const InputKind& inputs) {
  const double mean = std::max(mean_length(lengths), 0.25);
  const auto whole = static_cast<double>(std::max<std::uint64_t>(lengths.whole, 1));
  const double spread = Moments{static_cast<double>(lengths.whole_items) / whole, lengths.squares / whole}.spread();
  // The plainer come first, and win a tie.
  std::vector<Cell> shapes{shape_with(mean, "constant"), shape_with((2 * mean) - 1, ""), shape_with(mean, "geometric")};
  for (const std::string& more : inputs.more_distributions) {
    const bool is_sparse = more == sparse_segments;
    if (more == segments_of_about || (is_sparse && 2 * lengths.empty > lengths.whole)) {
      shapes.push_back(shape_with(is_sparse ? 4 * mean : mean, more));
    }
  }
  for (int tenths = 5; tenths <= 40; ++tenths) {
    shapes.push_back(shape_with(static_cast<double>(lengths.longest), fmt::format("zipf{}", tenths / 10.0)));
  }
  return std::ranges::min(shapes, {}, [&](const Cell& shape) {
    const Moments its = moments_of(shape);
    // With two parameters, Zipf's law would often fit a plainer distribution a little better than that does itself.
    const double handicap = shape.runs.starts_with("zipf") ? 0.2 : 0;
    return std::abs(std::log(its.mean / mean)) + std::abs(std::log((1 + its.spread()) / (1 + spread))) + handicap;
  });
}

} // namespace primtune
