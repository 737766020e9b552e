#include "bench/versus_suite.hpp"

#include "base/table.hpp"
#include "bench/cells.hpp"
#include "measure/gpu_access.hpp"

namespace primtune::benchmarks {
namespace {

constexpr double tie_margin = 1.02;

// The first file's winner is the challenger, so a score above 1 is in its favour.
struct Match {
  std::size_t pair;
  PairTiming timing;
};

std::vector<Cell> match_cells(const Workload& workload, const DeviceInfo& device) {
  std::vector<Cell> cells = weighted_cells(workload, largest_size(workload, device));
  // Two winners lie closer together than a winner and stock.
  for (Cell& cell : cells) {
    cell.rounds *= 2;
  }
  return cells;
}

std::string describe_sides(const PairTiming& timing) {
  const Row& first = timing.challenger.row;
  const Row& second = timing.baseline.row;
  if (first == second) {
    return first.empty() ? "both stock" : "same policy";
  }
  if (first.empty()) {
    return "first is stock";
  }
  return second.empty() ? "second is stock" : "";
}

class VersusSuite final : public Suite {
public:
  VersusSuite(const Machine& machine, const std::vector<FilePair>& pairs, const std::vector<Workload>& workloads)
      : timer_(machine) {
    for (const auto& [first, second] : pairs) {
      first.require_results_for(machine);
      second.require_results_for(machine);
      titles_.push_back(fmt::format("{} against {}", first.file(), second.file()));
    }
    // By workload, so that the pairs share its inputs while they are on the GPU.
    for (const Workload& workload : workloads) {
      const Form form = workload.forms(machine.series()).front();
      for (std::size_t pair = 0; pair < pairs.size(); ++pair) {
        const std::optional<Choice> first = pairs[pair].first.find(machine, workload, form);
        const std::optional<Choice> second = pairs[pair].second.find(machine, workload, form);
        if (first && second) {
          matches_.push_back({pair, {*second, *first, match_cells(workload, machine.device)}});
        }
      }
    }
    for (Match& match : matches_) {
      timer_.enter(match.timing);
      add_gpu_benchmark(name_of_match(match), 1, [this, &match](benchmark::State& state) { run(state, match.timing); });
    }
  }

  [[nodiscard]] std::string summary() const override {
    Strings parts;
    for (std::size_t pair = 0; pair < titles_.size(); ++pair) {
      if (std::string text = describe_pair(pair); !text.empty()) {
        parts.push_back(std::move(text));
      }
    }
    return join(parts, "\n");
  }

  [[nodiscard]] Strings problems() const override {
    Strings lines;
    for (const Match& match : matches_) {
      if (!match.timing.problem.empty()) {
        lines.push_back(name_of_match(match) + ": " + match.timing.problem);
      }
    }
    return lines;
  }

private:
  static std::string name_of_match(const Match& match) {
    return fmt::format("versus/{}/{}", match.pair + 1, match.timing.challenger.call.workload.name());
  }

  // The time shown is that of the first file's winner in the last cell, which is of the largest size.
  void run(benchmark::State& state, PairTiming& timing) {
    timer_.time(timing);
    if (!timing.is_timed()) {
      state.SkipWithError(timing.problem.c_str());
      return;
    }
    while (state.KeepRunning()) {
      state.SetIterationTime(timing.comparison.cells.back().challenger_ns() / 1e9);
    }
    state.counters["score"] = timing.comparison.score;
  }

  [[nodiscard]] std::string describe_pair(std::size_t pair) const {
    const auto shared = std::ranges::count(matches_, pair, &Match::pair);
    if (shared == 0) {
      return titles_[pair] + ": no selected workload is in both\n";
    }
    std::vector<Strings> table{{"  workload", "score", "95% interval", ""}};
    int timed = 0;
    int ahead = 0;
    int behind = 0;
    for (const auto& [its_pair, timing] : matches_) {
      if (its_pair == pair && timing.is_timed()) {
        const Comparison& comparison = timing.comparison;
        table.push_back({"  " + timing.challenger.call.workload.name(), fmt::format("{:.3f}x", comparison.score),
                         fmt::format("{:.3f} to {:.3f}", comparison.low, comparison.high), describe_sides(timing)});
        ++timed;
        ahead += comparison.score > tie_margin ? 1 : 0;
        behind += comparison.score < 1 / tie_margin ? 1 : 0;
      }
    }
    if (timed == 0) {
      return "";
    }
    return fmt::format("{}: {} of {} within {:.0f}%; the first is faster in {}, the second in {}{}\n", titles_[pair],
                       timed - ahead - behind, timed, 100 * (tie_margin - 1), ahead, behind,
                       timed == shared ? "" : fmt::format("; {} left out, not timed", shared - timed)) +
           format_table(table);
  }

  Timer timer_;
  Strings titles_; // by pair
  std::vector<Match> matches_;
};

} // namespace

std::unique_ptr<Suite> make_versus_suite(const Machine& machine, const std::vector<FilePair>& pairs,
                                         const std::vector<Workload>& workloads) {
  return std::make_unique<VersusSuite>(machine, pairs, workloads);
}

} // namespace primtune::benchmarks
