#include "cli/command.hpp"
#include "db/results_files.hpp"
#include "db/store.hpp"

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
  Store store(arguments.database(), Store::Mode::create);
  if (const std::optional<std::string> warning = store.warning()) {
    std::cerr << *warning << '\n';
  }
  const auto [trials, decisions, changed] = store.merge(results);
  if (trials == 0 && decisions == 0) {
    std::cerr << fmt::format("no record is new to {}\n", arguments.database().string());
  } else {
    std::cerr << fmt::format("merged {} new trials and {} new decisions into {}\n", trials, decisions,
                             arguments.database().string());
  }
  if (changed > 0) {
    std::cerr << fmt::format("{} record(s) gained their samples, or gave way to a differing copy\n", changed);
  }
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
