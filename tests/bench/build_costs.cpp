#include "base/parallel.hpp"
#include "bench/costs.hpp"
#include "bench/libraries.hpp"
#include "bench/suite.hpp"
#include "model/workload_names.hpp"

namespace primtune::benchmarks {
namespace {

BuildSettings with_cache(BuildSettings settings, const fs::path& cache) {
  settings.cache = cache;
  return settings;
}

void require_built(const Build& build) {
  if (!build.succeeded()) {
    throw failure("a variant does not build: {}", first_lines(build.log, 12));
  }
}

// Compilers whose cache holds only the stock kernel, as it does when a search begins.
struct ColdStart {
  ColdStart(const BuildSettings& settings, Arch its_arch)
      : arch(its_arch), builder(with_cache(settings, cache.path()), arch), stock(builder.stock(workload)) {}

  // Each differs from all others, and has a tile of a size that searches try.
  [[nodiscard]] Candidate candidate(std::size_t index) const {
    const Space space = workload.library().space(workload);
    Policy made = space.clamp(stock.candidate.policy);
    made[space.index_of("threads")] = 128;
    made[space.index_of("items")] = 7 + (2 * static_cast<int>(index % 8));
    made[space.index_of("l2_ns")] = 500 + static_cast<int>(index);
    return {&workload.library(), made};
  }

  Workload workload = parse_workload("rbk.i32.i32.sum");
  TemporaryDirectory cache;
  Arch arch;
  Builder builder;
  Variant stock;
};

void time_jit_build(benchmark::State& state, ColdStart& start) {
  for (std::size_t i = 0; state.KeepRunning(); ++i) {
    require_built(
        start.builder.variant(Call::first_of(start.workload), start.candidate(i), start.stock.program.tile).build);
  }
}

// A library of one call for each variant, which is what a tuner without a JIT would build.
void time_nvcc_builds(benchmark::State& state, ColdStart& start, int variants) {
  const Call call{start.workload, start.workload.forms(start.builder.series()).front()};
  while (state.KeepRunning()) {
    parallel_for(
        static_cast<std::size_t>(variants), static_cast<std::size_t>(start.builder.jobs()),
        [&](std::size_t i) { require_built(build_library(start.builder, {{call, Row::of(start.candidate(i))}})); });
  }
  state.counters["variants"] = variants;
  state.counters["jobs"] = start.builder.jobs();
  state.counters["variants_per_second"] = benchmark::Counter(variants, benchmark::Counter::kIsRate);
}

void time_cache_hit(benchmark::State& state, const ColdStart& start, const BuildSettings& settings) {
  while (state.KeepRunning()) {
    // A Builder remembers its builds, so only a new one reads the cache.
    Builder builder(with_cache(settings, start.cache.path()), start.arch);
    const Clock::time_point began = Clock::now();
    builder.stock(start.workload);
    state.SetIterationTime(Seconds(Clock::now() - began).count());
  }
}

} // namespace

void add_build_costs(const Options& options, Arch arch) {
  const BuildSettings settings = options.build;
  const auto add = [&](const std::string& name, int iterations, const auto& body) {
    const auto from_cold = [=](benchmark::State& state) {
      ColdStart start(settings, arch);
      body(state, start);
    };
    return add_benchmark(name, from_cold)->Iterations(iterations)->Unit(benchmark::kMillisecond);
  };
  // Real time, because the work is done in other processes.
  add("cost/jit_build", 8, time_jit_build)->UseRealTime();
  add("cost/cache_hit", 5, [=](auto& state, auto& start) { time_cache_hit(state, start, settings); })->UseManualTime();
  add("cost/nvcc_build", 1, [](auto& state, auto& start) { time_nvcc_builds(state, start, 1); })->UseRealTime();
  add("cost/nvcc_per_variant", 1, [variants = options.nvcc_variants](auto& state, auto& start) {
    time_nvcc_builds(state, start, variants);
  })->UseRealTime();
}

} // namespace primtune::benchmarks
