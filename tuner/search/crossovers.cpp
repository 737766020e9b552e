#include "search/crossovers.hpp"

#include <cmath>
#include <limits>
#include <ranges>
#include <set>

namespace primtune {
namespace {

// A watched size has no weight in the score, but a crossover should still lie where the kernels cross.
constexpr double weight_of_a_watched_size = 0.3;
// Each class may be another kernel in a consumer's build, and must add this much to the logarithm of the score.
constexpr double cost_of_a_class = 0.004;

// Three may have a kernel, and a fourth only stock.
constexpr std::size_t most_classes = 4;
constexpr std::size_t most_with_kernels = 3;

// A class is checked on both sides of its start, on an input that is made to have that value.
bool may_start_at(std::uint64_t value, const ClassRules& rules) {
  return rules.by.cell_with(value, {}).items <= rules.last_crossover;
}

std::set<std::uint64_t> common_values(const std::vector<TimedCandidate>& candidates, const RunTimeValue& by) {
  std::set<std::uint64_t> values;
  for (const CellComparison& cell : candidates.front().comparison.cells) {
    const auto has_it = [&](const TimedCandidate& other) {
      return std::ranges::count(other.comparison.cells, cell.cell.items,
                                [](const CellComparison& own) { return own.cell.items; }) != 0;
    };
    if (std::ranges::all_of(candidates, has_it)) {
      values.insert(by.of(cell.cell));
    }
  }
  return values;
}

// Between two values, and without them.
struct Gap {
  std::uint64_t after = 0;
  std::uint64_t before = 0;
};

// Some kinds of cell are timed at few values, so a loss in one may reach from the last of its kind to the next.
Gap gap_around(const Cell& slow, const Comparison& comparison, const RunTimeValue& by) {
  std::set<std::uint64_t> timed;
  for (const CellComparison& each : comparison.cells) {
    if (each.cell.shape() == slow.shape() && each.cell.condition == slow.condition) {
      timed.insert(by.of(each.cell));
    }
  }
  const auto place = timed.find(by.of(slow));
  return {place == timed.begin() ? 0 : *std::prev(place),
          std::next(place) == timed.end() ? 2 * *place : *std::next(place)};
}

// What a kernel does from one common size up to the next.
struct Stretch {
  double weighted_logs = 0;
  double watched_logs = 0;
  bool is_slow = false;
};

struct Ladder {
  std::vector<SizeClass> classes;
  double weighted_logs = 0;
  double worth = -std::numeric_limits<double>::infinity();
};

using Ladders = std::vector<Ladder>; // by the size at which each starts

class ClassChooser {
public:
  ClassChooser(const std::vector<TimedCandidate>& candidates, const ClassRules& rules) : candidates_{Candidate{}} {
    for (const std::uint64_t value : common_values(candidates, rules.by)) {
      may_start_.push_back(sizes_.empty() || may_start_at(value, rules));
      sizes_.push_back(value);
    }
    stretches_.emplace_back(sizes_.size());
    for (const auto& [candidate, comparison] : candidates) {
      candidates_.push_back(candidate);
      stretches_.push_back(stretches_of(comparison, rules));
    }
    for (const CellComparison& cell : candidates.front().comparison.cells) {
      total_weight_ += cell.cell.weight;
    }
  }

  [[nodiscard]] ScoredClasses choose(std::size_t with_kernels) const {
    // By how many classes may have a kernel: the best for the sizes from each one on. Each turn allows one more class.
    std::vector<Ladders> best(with_kernels + 1, Ladders(sizes_.size() + 1));
    std::ranges::for_each(best, [](Ladders& each) { each.back().worth = 0; });
    for (std::size_t classes = 0; classes < most_classes; ++classes) {
      const std::vector<Ladders> shorter = best;
      for (std::size_t kernels = 0; kernels <= with_kernels; ++kernels) {
        for (std::size_t first = 0; first < sizes_.size(); ++first) {
          best[kernels][first] = may_start_[first] ? best_from(first, kernels, shorter) : Ladder{};
        }
      }
    }
    const Ladder& chosen = best.back().front();
    return {chosen.classes, std::exp(chosen.weighted_logs / total_weight_)};
  }

private:
  [[nodiscard]] std::vector<Stretch> stretches_of(const Comparison& comparison, const ClassRules& rules) const {
    std::vector<Stretch> stretches(sizes_.size());
    for (const CellComparison& cell : comparison.cells) {
      const std::uint64_t value = rules.by.of(cell.cell);
      const auto after = static_cast<std::size_t>(std::ranges::upper_bound(sizes_, value) - sizes_.begin());
      const std::size_t place = std::max<std::size_t>(after, 1) - 1;
      const bool is_common = sizes_[place] == value;
      stretches[place].weighted_logs += cell.cell.weight * std::log(cell.speedup);
      stretches[place].watched_logs += is_common && cell.cell.weight == 0 ? std::log(cell.speedup) : 0;
      if (uses_up_the_limit(cell, rules.max_regression, rules.share_of_limit)) {
        stretches[place].is_slow = true;
        stretches[place - (is_common && place > 0 ? 1 : 0)].is_slow = true;
        // Other shapes say nothing of this one, so a class keeps to the values at which it was seen to be safe.
        const Gap gap = rules.by.is_timed_in_every_shape ? Gap{} : gap_around(cell.cell, comparison, rules.by);
        for (std::size_t i = 0; i < sizes_.size(); ++i) {
          stretches[i].is_slow |= gap.after <= sizes_[i] && sizes_[i] < gap.before;
        }
      }
    }
    return stretches;
  }

  // One class from `first`, and then the best of the shorter ladders.
  [[nodiscard]] Ladder best_from(std::size_t first, std::size_t kernels, const std::vector<Ladders>& shorter) const {
    Ladder best;
    for (std::size_t k = 0; k < (kernels == 0 ? 1 : candidates_.size()); ++k) {
      const Ladders& later = shorter[k == 0 ? kernels : kernels - 1];
      Stretch sum;
      for (std::size_t end = first + 1; end <= sizes_.size() && !stretches_[k][end - 1].is_slow; ++end) {
        sum.weighted_logs += stretches_[k][end - 1].weighted_logs;
        sum.watched_logs += stretches_[k][end - 1].watched_logs;
        const double worth = sum.weighted_logs + (weight_of_a_watched_size * sum.watched_logs) -
                             (cost_of_a_class * total_weight_) + later[end].worth;
        if (worth > best.worth) {
          best = {later[end].classes, sum.weighted_logs + later[end].weighted_logs, worth};
          best.classes.insert(best.classes.begin(), {first == 0 ? 0 : sizes_[first], candidates_[k]});
        }
      }
    }
    return best;
  }

  std::vector<std::uint64_t> sizes_;
  std::vector<bool> may_start_;
  std::vector<Candidate> candidates_; // stock first
  std::vector<std::vector<Stretch>> stretches_;
  double total_weight_ = 0;
};

} // namespace

ScoredClasses choose_classes(const std::vector<TimedCandidate>& candidates, const ClassRules& rules) {
  if (candidates.empty()) {
    return {{SizeClass{}}};
  }
  const ClassChooser chooser(candidates, rules);
  for (std::size_t with_kernels = most_with_kernels;; --with_kernels) {
    ScoredClasses chosen = chooser.choose(with_kernels);
    std::set<Candidate> kernels;
    std::ranges::transform(chosen.classes, std::inserter(kernels, kernels.end()), &SizeClass::candidate);
    kernels.erase(Candidate{});
    if (kernels.size() <= rules.most_kernels) {
      return chosen;
    }
  }
}

Row with_stock_where_slow(const Row& row, const Samples& samples, const ClassRules& rules) {
  constexpr double far_too_slow = 0.01;
  const auto has_kernel = [](const SizeClass& each) { return !each.candidate.is_stock(); };
  const auto any_kernel = std::ranges::find_if(row.classes, has_kernel);
  if (any_kernel == row.classes.end()) {
    return row;
  }
  // Here one of its kernels stands for the whole row. Noise where both sides ran stock must not cost it a class.
  TimedCandidate whole{any_kernel->candidate, compare(with_stock_as_in(row, rules.by, samples))};
  for (CellComparison& cell : whole.comparison.cells) {
    if (is_too_slow(cell, rules.max_regression)) {
      cell.speedup = far_too_slow;
    }
  }
  // What is left is not timed again, so it keeps out of the whole gap around each loss.
  ClassRules wary = rules;
  wary.by.is_timed_in_every_shape = false;
  const Row kept{choose_classes({whole}, wary).classes};
  std::set<std::uint64_t> starts;
  for (const Row& each : {row, kept}) {
    std::ranges::transform(each.classes, std::inserter(starts, starts.end()), &SizeClass::from);
  }
  Row mended{{}, row.by};
  for (const std::uint64_t from : starts) {
    const Candidate candidate = kept.candidate_at(from).is_stock() ? Candidate{} : row.candidate_at(from);
    if (mended.empty() || mended.classes.back().candidate != candidate) {
      mended.classes.push_back({from, candidate});
    }
  }
  return std::ranges::any_of(mended.classes, has_kernel) && mended.classes.size() <= max_size_classes ? mended : row;
}

std::uint64_t choose_crossover(const Comparison& comparison, const ClassRules& rules) {
  // A row should be slower at no size, so a gain at one must be well over a loss at the next to pay for it.
  constexpr double weight_of_a_loss = 4;
  std::map<std::uint64_t, std::vector<CellComparison>> by_value;
  std::uint64_t first_safe = 0;
  for (const CellComparison& cell : comparison.cells) {
    by_value[rules.by.of(cell.cell)].push_back(cell);
    if (is_too_slow(cell, rules.max_regression)) {
      first_safe = std::max(first_safe, gap_around(cell.cell, comparison, rules.by).before);
    }
  }
  std::uint64_t crossover = 0;
  double worth = 0;
  double best = -std::numeric_limits<double>::infinity();
  for (const auto& [value, cells] : by_value | std::views::reverse) {
    if (value < first_safe) {
      break;
    }
    double logs = 0;
    for (const CellComparison& cell : cells) {
      logs += (cell.cell.weight == 0 ? weight_of_a_watched_size : cell.cell.weight) * std::log(cell.speedup);
    }
    worth += logs < 0 ? weight_of_a_loss * logs : logs;
    const bool is_first = value == by_value.begin()->first;
    if (worth > best && (is_first || may_start_at(value, rules))) {
      best = worth;
      crossover = is_first ? 0 : value;
    }
  }
  return crossover;
}

Samples with_stock_as_in(const Row& row, const RunTimeValue& by, Samples samples) {
  for (CellSamples& each : samples) {
    if (row.candidate_at(by.of(each.cell)).is_stock()) {
      each.challenger = each.baseline;
    }
  }
  return samples;
}

} // namespace primtune
