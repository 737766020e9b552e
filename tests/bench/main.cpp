#include "base/stop.hpp"
#include "bench/api_suite.hpp"
#include "bench/costs.hpp"
#include "bench/versus_suite.hpp"
#include "cli/command.hpp"
#include "cli/program.hpp"
#include "measure/bench_process.hpp"

#include <iostream>

namespace primtune::benchmarks {
namespace {

using Suites = std::vector<std::unique_ptr<Suite>>;

// What `attempt` finds missing in the environment, if anything.
std::optional<std::string> lack_in(const std::function<void()>& attempt) {
  try {
    attempt();
    return std::nullopt;
  } catch (const Error& error) {
    if (error.status() != ExitStatus::missing_environment) {
      throw;
    }
    return error.what();
  }
}

ExitStatus print_summaries(const Suites& suites, std::ostream& out) {
  ExitStatus status = ExitStatus::done;
  for (const std::unique_ptr<Suite>& suite : suites) {
    const std::string summary = suite->summary();
    out << (summary.empty() ? "" : "\n") << summary << std::flush;
    for (const std::string& problem : suite->problems()) {
      std::cerr << "primtune_bench: " << problem << '\n';
      status = ExitStatus::failed;
    }
  }
  return status;
}

ExitStatus run_benchmarks(const Options& options, std::ostream& summary_stream) {
  const Winners winners(options.results);
  std::vector<FilePair> pairs;
  std::vector<const Winners*> files{&winners};
  pairs.reserve(options.versus.size());
  for (const auto& [first, second] : options.versus) {
    // A workload must be in both files, so the first names all that can be.
    files.push_back(&pairs.emplace_back(FilePair{Winners(first), Winners(second)}).first);
  }
  const std::vector<Workload> workloads = select_among(options.only, files);

  BenchProcess gpu(options.measure_command, Seconds(60));
  DeviceInfo device{.arch = {90}};
  const std::optional<std::string> no_gpu = lack_in([&] { device = gpu.describe(); });
  Builder builder(options.build, device.arch);
  const Machine machine{builder, gpu, device};

  Suites suites;
  const auto add_suite = [&](const std::string& name, const std::function<std::unique_ptr<Suite>()>& make) {
    if (const auto lack = no_gpu ? no_gpu : lack_in([&] { suites.push_back(make()); })) {
      const std::string reason = "skipped: " + *lack;
      add_benchmark(name + "/all", [reason](benchmark::State& state) { state.SkipWithError(reason.c_str()); });
    }
  };
  add_suite("api", [&] { return make_api_suite(machine, winners, workloads, options.chart); });
  if (!pairs.empty()) {
    add_suite("versus", [&] { return make_versus_suite(machine, pairs, workloads); });
  }
  add_build_costs(options, device.arch);
  add_record_costs();

  try {
    if (benchmark::RunSpecifiedBenchmarks() == 0) {
      throw bad_input("--benchmark_filter selects nothing; --benchmark_list_tests shows the names");
    }
  } catch (const std::exception&) {
    // What the GPU has measured so far outlives a later fault or an interruption.
    print_summaries(suites, summary_stream);
    throw;
  }
  return print_summaries(suites, summary_stream);
}

ExitStatus run_command_line(std::vector<char*> arguments) {
  const auto is_googles = [](std::string_view word) { return word.starts_with("--benchmark_"); };
  const auto own = std::stable_partition(arguments.begin() + 1, arguments.end(), is_googles);
  const std::optional<Options> options = parse_options(Strings(own, arguments.end()));
  if (!options) {
    return ExitStatus::done;
  }
  const bool prints_data = std::any_of(arguments.begin(), own, [](std::string_view word) {
    return word == "--benchmark_format=json" || word == "--benchmark_format=csv";
  });
  int count = static_cast<int>(own - arguments.begin());
  benchmark::Initialize(&count, arguments.data());
  if (count > 1) {
    throw bad_input("Google Benchmark does not take '{}'; its options are written --benchmark_NAME=VALUE",
                    printable(arguments[1]));
  }
  stop_on_signals();
  return run_benchmarks(*options, prints_data ? std::cerr : std::cout);
}

} // namespace
} // namespace primtune::benchmarks

int main(int count, char** words) {
  using namespace primtune;
  if (count == 2 && (words[1] == compile_worker || words[1] == measure_worker)) {
    return run_primtune({words[1]}, real_hardware());
  }
  try {
    return static_cast<int>(benchmarks::run_command_line({words, words + count}));
  } catch (const Error& error) {
    std::cerr << "primtune_bench: " << error.what() << '\n';
    return static_cast<int>(error.status());
  } catch (const std::exception& error) {
    std::cerr << "primtune_bench: " << error.what() << '\n';
    return static_cast<int>(ExitStatus::failed);
  }
}
