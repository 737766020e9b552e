#include "cli/command.hpp"
#include "db/store.hpp"
#include "pipeline/results_files.hpp"

#include <algorithm>
#include <iostream>

namespace primtune {
namespace {

ExitStatus run_import(const Arguments& arguments) {
  if (arguments.operands.empty()) {
    throw bad_input("name the exports or databases to import");
  }
  // All are read and checked before the database is touched.
  std::vector<Results> results;
  for (const std::string& file : arguments.operands) {
    std::ranges::move(read_results(file), std::back_inserter(results));
  }
  Store(arguments.database(), Store::Mode::create).add(results);
  std::size_t trials = 0;
  std::size_t decisions = 0;
  for (const Results& group : results) {
    trials += group.trials.size();
    decisions += group.decisions.size();
  }
  std::cerr << fmt::format("merged {} trials and {} decisions into {}\n", trials, decisions,
                           arguments.database().string());
  return ExitStatus::done;
}

} // namespace

Command import_command() {
  return {.name = "import",
          .summary = "merge exports or other databases into the database",
          .options = {"--db"},
          .operands_name = "FILE",
          .operands_help = "exports or databases",
          .run = run_import};
}

} // namespace primtune
