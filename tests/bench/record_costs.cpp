#include "bench/costs.hpp"
#include "bench/suite.hpp"
#include "codegen/headers.hpp"
#include "db/results_files.hpp"
#include "db/store.hpp"
#include "db/summaries.hpp"
#include "search/comparison.hpp"

#include <random>

namespace primtune::benchmarks {
namespace {

const Decisions& shipped_decisions() {
  static const Decisions decisions = read_decisions({shipped_results});
  return decisions;
}

// A keyed operation's confirmation, which has the most samples of any trial. The shipped results hold only summaries,
// so these are drawn.
Trial largest_trial() {
  const Workload workload = parse_workload("native_rbk.i32.i32.sum");
  Trial trial{.workload = workload.name(), .form = "offset32", .stage = Stage::confirm};
  std::minstd_rand random;
  for (const Cell& cell : workload.cells(Effort::confirm, full_size)) {
    const auto usual_ns = static_cast<std::int64_t>(5000 + (cell.items / 200));
    std::uniform_int_distribution nanoseconds(usual_ns, usual_ns + (usual_ns / 50));
    CellSamples& samples = trial.samples.emplace_back(CellSamples{cell, 8 * cell.items});
    for (int round = 0; round < cell.rounds; ++round) {
      samples.baseline.push_back(nanoseconds(random));
      samples.challenger.push_back(nanoseconds(random));
    }
  }
  return trial;
}

void time_compare(benchmark::State& state) {
  const Samples samples = largest_trial().samples;
  while (state.KeepRunning()) {
    Comparison comparison = compare(samples);
    benchmark::DoNotOptimize(comparison);
  }
  state.counters["cells"] = static_cast<double>(samples.size());
}

void time_database_commit(benchmark::State& state) {
  const Provenance& provenance = shipped_decisions().front().provenance;
  Trial trial = largest_trial();
  const TemporaryDirectory directory;
  Store store(directory.path() / "primtune.db", Store::Mode::create);
  while (state.KeepRunning()) {
    // Else it would be a record that is already there.
    ++trial.time_ms;
    store.add(provenance, trial);
  }
}

void time_generate_headers(benchmark::State& state) {
  const Decisions& decisions = shipped_decisions();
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
  const fs::path index = shipped_results;
  std::uintmax_t bytes = fs::file_size(index);
  for (const std::string& part : summary_parts(read_file(index), index)) {
    bytes += fs::file_size(index.parent_path() / part);
  }
  state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(bytes));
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
