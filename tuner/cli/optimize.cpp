#include "optimize/optimize.hpp"
#include "cli/steps.hpp"
#include "db/results_files.hpp"
#include "record/recording.hpp"
#include "report/cards.hpp"
#include "report/own_calls.hpp"

#include <iostream>

namespace primtune {
namespace {

void check_optimize_arguments(const Arguments& arguments) {
  constexpr const char* example = "as in `primtune optimize --build make -- ./app input`";
  if (arguments.operands.empty()) {
    throw bad_input("name the program to optimize, {}", example);
  }
  if (trim(arguments.build).empty()) {
    throw bad_input("give --build the command that builds the program, {}", example);
  }
  if (arguments.runs < least_confirming_runs) {
    throw bad_input("--runs {} is too few to tell a gain from luck; it takes {}", arguments.runs,
                    least_confirming_runs);
  }
}

ExitStatus run_optimize(const Arguments& arguments) {
  check_optimize_arguments(arguments);
  const double max_regression = arguments.regression_limit();
  const DeviceInfo gpu = gpu_at_hand(arguments);
  // A build may take long, so what would keep the program from being recorded is found first.
  recording_environment(*gpu.arch.platform);
  const auto note = [](const std::string& text) { std::cerr << "primtune: " + text + "\n"; };
  const OptimizeSettings settings{arguments.build,
                                  arguments.operands,
                                  arguments.header_directory(),
                                  gpu,
                                  tools_at_hand(arguments, gpu.arch),
                                  rows_among(choices_from(read_decisions(shipped_results()))),
                                  static_cast<std::size_t>(arguments.limit),
                                  arguments.runs,
                                  arguments.time_limit,
                                  max_regression,
                                  note};
  Store store(arguments.database(), Store::Mode::create);
  if (const std::optional<std::string> warning = store.warning()) {
    note(*warning);
  }
  const Optimized optimized = optimize_program(settings, store);
  const Decisions decisions = store.decisions();
  const Selections selections = select_rows(decisions);
  update_headers(arguments, decisions);
  std::cerr << card_notes(selections, selections);
  std::cout << optimized_text(optimized);
  return ExitStatus::done;
}

} // namespace

Command optimize_command() {
  return {.name = "optimize",
          .summary = "tune a program's hot calls inside it, on their own iterators, operators and data",
          .options = {"--build", "--out", "--db", "--limit", "--runs", "--max-regression", "--time-limit", "--device"},
          .operands_name = "PROGRAM",
          .operands_help = "the program and its arguments, after --. It is run many times.",
          .run = run_optimize};
}

} // namespace primtune
