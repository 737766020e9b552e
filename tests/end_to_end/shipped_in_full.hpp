// The shipped results as their searches might have left them: with made-up trials, and samples in place of summaries.
#pragma once

#include "db/results_files.hpp"
#include "model/workload_names.hpp"
#include "support/sandbox.hpp"

#include <cmath>

namespace primtune::testing {

// The cells that the summary dropped come back as ties.
inline Samples samples_like(const Workload& workload, Samples samples) {
  for (const Cell& cell : workload.cells(Effort::confirm, workload.operation->inputs.uncut_size())) {
    const auto is_it = [&](const CellSamples& kept) {
      return kept.cell.items == cell.items && kept.cell.shape() == cell.shape();
    };
    if (cell.weight == 0 && std::ranges::none_of(samples, is_it)) {
      samples.push_back({cell, 8 * cell.items, {}, {}, CellSummary{8000 + (static_cast<double>(cell.items) / 300)}});
    }
  }
  std::ranges::sort(samples, {}, [](const CellSamples& each) { return each.cell.items; });
  for (CellSamples& each : samples) {
    const CellSummary summary = std::exchange(each.summary, std::nullopt).value_or(CellSummary{});
    for (int round = 0; round < each.cell.rounds; ++round) {
      const double baseline = summary.baseline_ns + (32 * (round % 3));
      each.baseline.push_back(std::llround(baseline));
      each.challenger.push_back(std::llround(baseline / summary.speedup));
    }
  }
  return samples;
}

// Screenings, sweeps and a race, over many shapes.
inline void add_search(std::vector<Trial>& trials, const Workload& workload, const Trial& confirmed) {
  constexpr std::size_t count = 80;
  const Space space = workload.searched().front()->space(workload);
  Policy policy = space.clamp({});
  for (std::size_t i = 0; i < count; ++i) {
    policy[0] = space.axes[0].values[i / 8 % space.axes[0].values.size()];
    policy[1] = space.axes[1].values[i % space.axes[1].values.size()];
    space.normalise(policy);
    Trial& trial = trials.emplace_back(confirmed);
    const Stage brief = i < 40 ? Stage::screen : Stage::sweep;
    trial.stage = i < 72 ? brief : Stage::race;
    trial.policy = space.format(policy);
    trial.score = 0.8 + (static_cast<double>(i * 37 % count) / 150);
    trial.time_ms -= static_cast<std::int64_t>(100 * (count - i));
  }
}

inline bool is_searched(const Provenance& provenance) {
  return provenance.library.series() == 300 && provenance.card.starts_with("NVIDIA H100");
}

// Each workload gets a search on one card and version. With `only_searched`, the others are left out.
inline std::vector<Results> shipped_in_full(bool only_searched) {
  std::vector<Results> results = read_results(source_path("db/results/sm_90.json"));
  std::erase_if(results, [&](const Results& group) { return only_searched && !is_searched(group.provenance); });
  for (auto& [provenance, trials, decisions] : results) {
    for (Decision& decision : decisions) {
      const Workload workload = workload_of(provenance, decision);
      Trial trial{decision.workload, decision.form, Stage::stock, decision.stock_policy, "plan"};
      trial.time_ms = decision.time_ms - 10'000;
      trials.push_back(trial);
      trial.time_ms = decision.time_ms;
      if (!decision.comparison.empty()) {
        decision.comparison = samples_like(workload, decision.comparison);
        trial.stage = Stage::confirm;
        trial.policy = decision.policy;
        trial.score = 1.1;
        trials.push_back(trial);
      }
      if (is_searched(provenance) && !decision.is_cross_check() && decision.form == workload.forms(300).front().name) {
        add_search(trials, workload, trial);
      }
    }
  }
  return results;
}

} // namespace primtune::testing
