#include "search/comparison.hpp"

#include <array>
#include <cmath>
#include <numeric>

namespace primtune {
namespace {

struct Location {
  double mean;
  double standard_error;
};

std::size_t trimmed_from_each_end(std::size_t count) { return count < 3 ? 0 : std::max<std::size_t>(1, count / 5); }

double mean_of(const std::vector<double>& values, std::size_t trim) {
  const auto cut = static_cast<std::ptrdiff_t>(trim);
  return std::accumulate(values.begin() + cut, values.end() - cut, 0.0) /
         static_cast<double>(values.size() - (2 * trim));
}

// The mean without the highest and lowest fifth, with Tukey and McLaughlin's standard error. One lucky or disturbed
// sample moves neither.
Location trimmed_mean(std::vector<double> values) {
  std::ranges::sort(values);
  const std::size_t count = values.size();
  const std::size_t trim = trimmed_from_each_end(count);
  const std::size_t kept = count - (2 * trim);
  const double mean = mean_of(values, trim);
  const double lowest = values[trim];
  const double highest = values[count - 1 - trim];
  for (double& value : values) {
    value = std::clamp(value, lowest, highest);
  }
  const double winsorised = mean_of(values, 0);
  double squares = 0;
  for (const double value : values) {
    squares += (value - winsorised) * (value - winsorised);
  }
  return {mean, kept < 2 ? 0 : std::sqrt(squares / static_cast<double>(kept * (kept - 1)))};
}

CellSummary summary_of(const CellSamples& cell) {
  if (cell.summary) {
    return *cell.summary;
  }
  // Ratios within a round, so that a clock that drifts between rounds cancels out.
  std::vector<double> ratios;
  std::vector<double> baseline;
  for (std::size_t i = 0; i < cell.baseline.size(); ++i) {
    baseline.push_back(static_cast<double>(cell.baseline[i]));
    ratios.push_back(std::log(baseline.back() / static_cast<double>(cell.challenger[i])));
  }
  const Location ratio = trimmed_mean(ratios);
  return {trimmed_mean(baseline).mean, std::exp(ratio.mean), ratio.standard_error};
}

std::size_t rounds_of(const CellSamples& cell) {
  return cell.summary ? static_cast<std::size_t>(cell.cell.rounds) : cell.baseline.size();
}

// Student's t at 97.5%. Past the table it falls towards the normal distribution's, and errs on the wide side.
double t_quantile(double degrees) {
  constexpr std::array table{12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228};
  return degrees > table.size() ? 1.96 + (2.7 / degrees)
                                : table.at(static_cast<std::size_t>(std::max(1.0, degrees)) - 1);
}

// A verification may test a hundred rows. Of that many 95% intervals some miss by chance, but hardly ever by this many
// times their half-width.
constexpr double stretch_for_many_tests = 1.5;
// A workload may test three finalists of each of four searches in four forms, and each with the crossover that suits
// its samples best.
constexpr double stretch_for_a_winner = 2;

// From run to run, a short call's loss differs by about 0.2 microseconds and a long one's by 0.3% of its time, which no
// run can see in its own samples. So a winner is chosen against a lower limit than it must keep to afterwards.
constexpr double choosing_floor_ns = regression_floor_ns - 200;
constexpr double choosing_part_of_share = 0.9;

struct Limit {
  double share;
  double floor_ns;
};

Limit choosing_limit(double max_regression) { return {choosing_part_of_share * max_regression, choosing_floor_ns}; }

// Whether a cell is over the limit once its speed-up is moved by `errors` standard errors.
bool is_slow(const CellComparison& cell, Limit limit, double errors) {
  const double loss_ns = (cell.challenger_ns() / std::exp(errors * cell.standard_error)) - cell.baseline_ns;
  return loss_ns > std::max(limit.share * cell.baseline_ns, limit.floor_ns);
}

std::optional<std::string> slow_cell(const Comparison& comparison, Limit limit, double errors) {
  for (const CellComparison& cell : comparison.cells) {
    if (is_slow(cell, limit, errors)) {
      // Where only the doubt about it is over the limit, its own figure would explain nothing, and may be a gain.
      const bool is_in_doubt = !is_slow(cell, limit, 0);
      const double loss = (1 / cell.speedup / std::exp(is_in_doubt ? errors * cell.standard_error : 0)) - 1;
      return fmt::format("{} {} {:.1f}% ({:.1f} us) slower", cell.cell.name(), is_in_doubt ? "may be" : "is",
                         100 * loss, loss * cell.baseline_ns / 1000);
    }
  }
  return std::nullopt;
}

// Only the stand-ins of a class have both a condition and a weight.
std::optional<std::string> losing_stand_in(const Comparison& comparison) {
  std::map<std::string, double> weighted_logs;
  for (const CellComparison& cell : comparison.cells) {
    weighted_logs[cell.cell.condition] += cell.cell.weight * std::log(cell.speedup);
  }
  for (const auto& [condition, logs] : weighted_logs) {
    if (logs < 0) {
      return fmt::format("the stand-in '{}' is slower", condition);
    }
  }
  return std::nullopt;
}

// What speaks against a comparison that gains overall, with doubt counted against it.
std::optional<std::string> loss_despite_gain(const Comparison& comparison, Limit limit) {
  auto loss = slow_cell(comparison, limit, -1);
  loss = loss ? loss : losing_stand_in(comparison);
  return loss ? std::optional(fmt::format("{:.3f}x, but {}", comparison.score, *loss)) : std::nullopt;
}

} // namespace

const CellComparison& Comparison::worst_cell() const {
  // As a summary rounds them, so that it has the same worst cell as the samples.
  return *std::ranges::min_element(
      cells, {}, [](const CellComparison& cell) { return std::round(cell.speedup * parts_of_a_speedup); });
}

double Comparison::slowdown() const {
  double worst = 0;
  for (const CellComparison& cell : cells) {
    const double scale = std::max(cell.baseline_ns, choosing_floor_ns / default_max_regression);
    worst = std::max(worst, (cell.challenger_ns() - cell.baseline_ns) / scale);
  }
  return worst;
}

double Comparison::top_rate(bool of_challenger) const {
  const std::uint64_t largest =
      std::ranges::max(cells, {}, [](const CellComparison& cell) { return cell.cell.items; }).cell.items;
  std::vector<double> logs;
  for (const CellComparison& cell : cells) {
    if (cell.cell.items == largest) {
      logs.push_back(std::log(cell.bytes * 1e9 / (of_challenger ? cell.challenger_ns() : cell.baseline_ns)));
    }
  }
  return std::exp(mean_of(logs, 0));
}

Comparison compare(const Samples& samples) {
  Comparison comparison;
  double total_weight = 0;
  double weighted_logs = 0;
  double variance = 0;
  double unsureness = 0; // of that variance, for Welch and Satterthwaite's degrees of freedom
  for (const CellSamples& cell : samples) {
    const auto [baseline_ns, speedup, standard_error] = summary_of(cell);
    comparison.cells.push_back({cell.cell, baseline_ns, speedup, standard_error, static_cast<double>(cell.bytes)});
    const double weight = cell.cell.weight;
    const std::size_t kept = rounds_of(cell) - (2 * trimmed_from_each_end(rounds_of(cell)));
    total_weight += weight;
    weighted_logs += weight * std::log(speedup);
    variance += std::pow(weight * standard_error, 2);
    unsureness += std::pow(weight * standard_error, 4) / std::max(1.0, static_cast<double>(kept) - 1);
  }
  const double degrees = unsureness > 0 ? variance * variance / unsureness : 1;
  const double margin = t_quantile(degrees + 1e-9) * std::sqrt(variance) / total_weight;
  comparison.score = std::exp(weighted_logs / total_weight);
  comparison.low = comparison.score / std::exp(margin);
  comparison.high = comparison.score * std::exp(margin);
  return comparison;
}

Samples summarised(const Samples& samples) {
  Samples all;
  for (const CellSamples& each : samples) {
    const auto [baseline_ns, speedup, standard_error] = summary_of(each);
    const auto rounded = [](double value, double parts) { return std::max(1.0, std::round(value * parts)) / parts; };
    all.push_back({each.cell,
                   each.bytes,
                   {},
                   {},
                   CellSummary{rounded(baseline_ns, 1), rounded(speedup, parts_of_a_speedup),
                               std::round(standard_error * parts_of_an_error) / parts_of_an_error}});
    all.back().cell.rounds = static_cast<int>(rounds_of(each));
  }
  if (all.empty()) {
    return all;
  }
  // Of the cells that lose more than the floor, the one that loses the largest share is over a limit if any is.
  const Comparison comparison = compare(all);
  const CellComparison& limiting = *std::ranges::min_element(comparison.cells, {}, [](const CellComparison& cell) {
    return is_slow(cell, choosing_limit(0), -1) ? cell.speedup / std::exp(cell.standard_error) : 1;
  });
  std::erase_if(all, [&, largest = all.back().cell.items](const CellSamples& each) {
    return each.cell.weight == 0 && each.cell.items != largest && each.cell != comparison.worst_cell().cell &&
           (each.cell != limiting.cell || !is_slow(limiting, choosing_limit(0), -1));
  });
  return all;
}

bool uses_up_the_limit(const CellComparison& cell, double max_regression, double share) {
  const Limit whole = choosing_limit(max_regression);
  return is_slow(cell, {share * whole.share, share * whole.floor_ns}, 0);
}

bool is_too_slow(const CellComparison& cell, double max_regression) {
  return is_slow(cell, choosing_limit(max_regression), -1);
}

std::vector<std::size_t> close_calls(const Comparison& comparison, double max_regression) {
  const Limit limit = choosing_limit(max_regression);
  std::vector<std::size_t> close;
  for (std::size_t i = 0; i < comparison.cells.size(); ++i) {
    const CellComparison& cell = comparison.cells[i];
    // An error that is estimated from a few samples can be far too small.
    const bool has_few = cell.cell.rounds <= 8;
    const bool is_hopeless = cell.speedup * 3 <= 1; // no error is misjudged by that much
    if ((!has_few || is_hopeless) && is_slow(cell, limit, 4)) {
      return {};
    }
    if (is_slow(cell, limit, has_few ? -4 : -3)) {
      close.push_back(i);
    }
  }
  return close;
}

std::optional<std::string> objection(const Comparison& comparison, double max_regression) {
  if (comparison.low <= 1) {
    return fmt::format("{:.3f}x, and its interval ({:.3f} to {:.3f}) is not above 1", comparison.score, comparison.low,
                       comparison.high);
  }
  if (comparison.score * std::pow(comparison.low / comparison.score, stretch_for_a_winner) <= 1) {
    return fmt::format("{:.3f}x, and its interval ({:.3f} to {:.3f}) is too near 1 to rule out luck", comparison.score,
                       comparison.low, comparison.high);
  }
  // Of several finalists near the limit, some would pass on a lucky estimate; the margin stops most of those.
  return loss_despite_gain(comparison, choosing_limit(max_regression));
}

std::optional<std::string> regression(const Comparison& comparison, double max_regression) {
  if (comparison.score <= 1) {
    return fmt::format("{:.3f}x, which is no faster than stock", comparison.score);
  }
  return loss_despite_gain(comparison, {max_regression, regression_floor_ns});
}

std::optional<std::string> refutation(const Comparison& comparison, double max_regression) {
  if (comparison.score * std::pow(comparison.high / comparison.score, stretch_for_many_tests) < 1) {
    return fmt::format("it is slower than stock: {:.3f}x", comparison.score);
  }
  // Three standard errors, because a verification looks at some thousand cells.
  return slow_cell(comparison, {max_regression, regression_floor_ns}, 3);
}

bool replaces_a_row(const Comparison& comparison, double max_regression) {
  // A weak row is often the best in a cell or two, and would otherwise stand for ever.
  constexpr double outweighs_any_cell = 1.05;
  return comparison.low > (objection(comparison, max_regression) ? outweighs_any_cell : margin_to_replace);
}

} // namespace primtune
