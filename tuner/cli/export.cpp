#include "cli/output_file.hpp"
#include "db/exchange.hpp"
#include "db/store.hpp"
#include "select/latest_results.hpp"

namespace primtune {
namespace {

ExitStatus run_export(const Arguments& arguments) {
  const std::optional<Arch> arch = arguments.chosen_arch();
  std::vector<Results> results = Store(arguments.database(), Store::Mode::existing).everything();
  std::set<std::string> held;
  for (const Results& group : results) {
    held.insert(group.provenance.arch.name());
  }
  std::erase_if(results, [&](const Results& group) { return arch && group.provenance.arch != *arch; });
  std::string why_empty = arch && !held.empty()
                              ? fmt::format("has no results for {}, only for {}", arch->name(), fmt::join(held, ", "))
                              : "has no results";
  if (arguments.latest && !results.empty()) {
    results = latest_results(results);
    why_empty = "has no decisions for --latest to keep";
  }
  const std::string text = write_export(results, arguments.compact);
  if (results.empty()) {
    write_output_without_results(arguments, text, fmt::format("{} {}", arguments.database().string(), why_empty));
  } else {
    write_output_file(arguments, arguments.output, text);
  }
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
