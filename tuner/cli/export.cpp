#include "cli/command.hpp"
#include "db/exchange.hpp"
#include "db/store.hpp"
#include "pipeline/latest_results.hpp"

namespace primtune {
namespace {

ExitStatus run_export(const Arguments& arguments) {
  const std::optional<Arch> arch = arguments.chosen_arch();
  std::vector<Results> results = Store(arguments.database(), Store::Mode::existing).everything();
  std::erase_if(results, [&](const Results& group) { return arch && group.provenance.arch != *arch; });
  write_named_file(arguments, arguments.output.empty() ? "-" : arguments.output,
                   write_export(arguments.latest ? latest_results(results) : results, arguments.compact));
  return ExitStatus::done;
}

} // namespace

Command export_command() {
  return {.name = "export",
          .summary = "write the database as JSON, one record to a line",
          .options = {"--db", "--output", "--compact", "--latest", "--arch"},
          .run = run_export};
}

} // namespace primtune
