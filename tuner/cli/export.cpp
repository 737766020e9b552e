#include "cli/command.hpp"
#include "db/exchange.hpp"
#include "db/store.hpp"

#include <iostream>

namespace primtune {
namespace {

ExitStatus run_export(const Arguments& arguments) {
  const std::optional<Arch> arch = arguments.chosen_arch();
  if (is_sqlite_file(arguments.output)) {
    throw bad_input("{} is a database, and an export would overwrite it", arguments.output);
  }
  std::vector<Results> results = Store(arguments.database(), Store::Mode::existing).everything();
  std::erase_if(results, [&](const Results& group) { return arch && group.provenance.arch != *arch; });
  const std::string text = write_export(results, arguments.compact);
  if (arguments.output.empty()) {
    std::cout << text;
  } else {
    write_file(arguments.output, text);
  }
  return ExitStatus::done;
}

} // namespace

Command export_command() {
  return {.name = "export",
          .summary = "write the database as JSON, one record to a line",
          .options = {"--db", "--output", "--compact", "--arch"},
          .run = run_export};
}

} // namespace primtune
