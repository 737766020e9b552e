#include "bench/costs.hpp"
#include "bench/suite.hpp"
#include "codegen/headers.hpp"
#include "db/store.hpp"
#include "db/results_files.hpp"
#include "search/comparison.hpp"

#include <algorithm>

namespace primtune::benchmarks {
namespace {

const std::vector<Sourced<Decision>>& shipped_decisions() {
  static const std::vector<Sourced<Decision>> decisions = read_decisions({shipped_results});
  return decisions;
}

// A keyed primitive's confirmation, which has the most samples of any trial.
const Sourced<Decision>& largest_decision() {
  return *std::ranges::max_element(shipped_decisions(), {},
                                   [](const auto& decision) { return decision.record.comparison.size(); });
}

void time_compare(benchmark::State& state) {
  const Samples& samples = largest_decision().record.comparison;
  while (state.KeepRunning()) {
    Comparison comparison = compare(samples);
    benchmark::DoNotOptimize(comparison);
  }
  state.counters["cells"] = static_cast<double>(samples.size());
}

void time_database_commit(benchmark::State& state) {
  const auto& [provenance, decision] = largest_decision();
  Trial trial{.workload = decision.workload,
              .form = decision.form,
              .stage = Stage::confirm,
              .policy = decision.policy,
              .samples = decision.comparison};
  const TemporaryDirectory directory;
  Store store(directory.path() / "primtune.db", Store::Mode::create);
  while (state.KeepRunning()) {
    // Else it would be a record that is already there.
    ++trial.time_ms;
    store.add(provenance, trial);
  }
}

void time_generate_headers(benchmark::State& state) {
  const std::vector<Sourced<Decision>>& decisions = shipped_decisions();
  while (state.KeepRunning()) {
    FileTree headers = render_headers(choices_from(decisions));
    benchmark::DoNotOptimize(headers);
  }
  state.counters["decisions"] = static_cast<double>(decisions.size());
}

void time_read_export(benchmark::State& state) {
  while (state.KeepRunning()) {
    std::vector<Results> results = read_results(shipped_results);
    benchmark::DoNotOptimize(results);
  }
  state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(fs::file_size(shipped_results)));
}

} // namespace

void add_record_costs() {
  const auto add = [](const std::string& name, void (*body)(benchmark::State&)) {
    const auto if_shipped = [body](benchmark::State& state) {
      if (fs::exists(shipped_results)) {
        body(state);
      } else {
        state.SkipWithError("skipped: it reads the shipped results, so run it from the repository's root");
      }
    };
    add_benchmark(name, if_shipped)->UseRealTime()->Unit(benchmark::kMillisecond);
  };
  add("cost/compare", time_compare);
  add("cost/database_commit", time_database_commit);
  add("cost/generate_headers", time_generate_headers);
  add("cost/read_export", time_read_export);
}

} // namespace primtune::benchmarks
