#include "bench/options.hpp"

#include "cli/command.hpp"
#include "platforms/cuda/platform.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <iostream>

namespace primtune::benchmarks {

std::optional<Options> parse_options(Strings words) {
  Options options;
  Arguments common;
  std::string workers;
  std::vector<Strings> pairs;
  const CLI::Range count(1, 1024);

  CLI::App app("Times stock and tuned CUB through its public API (api/), two tunings against each other (versus/),\n"
               "and the tuner's own steps (cost/).",
               "primtune_bench");
  app.footer("Google Benchmark's options apply too, as in --benchmark_filter=^cost/ or --benchmark_out=FILE.json.");
  app.add_option("--results", options.results, "the database or export whose rows are timed (" + options.results + ")")
      ->type_name("FILE");
  app.add_option("--versus", pairs, "time the winners of two databases or exports side by side; repeatable")
      ->option_text("FILE FILE");
  app.add_option("--chart", options.chart, "draw the native rows beside the plain ones, as SVG")->type_name("FILE");
  app.add_option("--only", options.only, "these workloads only; repeatable")->type_name("GLOB");
  app.add_option("--cccl", common.libraries[&cuda_platform()], "use this CCCL in place of the toolkit's")
      ->type_name("DIR");
  CLI::Option* cache =
      app.add_option("--cache", common.cache, "directory of binaries (~/.cache/primtune)")->type_name("DIR");
  app.add_option("--jobs", common.jobs, "compiler processes (as many as cores and memory allow)")->check(count);
  app.add_option("--nvcc-variants", options.nvcc_variants, "builds in cost/nvcc_per_variant (as many as --jobs)")
      ->check(count);
  // A fake compiler's binaries must stay out of the default cache.
  app.add_option("--workers", workers, "compile and measure with this build of primtune, such as the one on fakes")
      ->type_name("PROGRAM")
      ->needs(cache);
  try {
    std::ranges::reverse(words);
    app.parse(words);
  } catch (const CLI::CallForHelp&) {
    std::cout << app.help();
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw bad_input("{}; see `primtune_bench --help`", error.what());
  }

  for (const Strings& files : pairs) {
    if (files.size() != 2) {
      throw bad_input("--versus takes two files, and was given {}", files.size());
    }
    options.versus.emplace_back(files[0], files[1]);
  }
  options.build = common.build_settings({.platform = &cuda_platform()});
  options.measure_command = worker_command(measure_worker);
  if (!workers.empty()) {
    options.build.worker_command.front() = options.measure_command.front() = workers;
  }
  if (options.nvcc_variants == 0) {
    options.nvcc_variants = options.build.jobs;
  }
  return options;
}

} // namespace primtune::benchmarks
