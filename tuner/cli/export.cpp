#include "cli/steps.hpp"
#include "db/exchange.hpp"
#include "db/store.hpp"
#include "db/summaries.hpp"
#include "select/latest_results.hpp"

namespace primtune {
namespace {

// The index comes last, so that it never lists a file that is not there.
void write_summary_files(const Arguments& arguments, const std::vector<Results>& results) {
  const fs::path index = arguments.output;
  const Summaries summaries = write_summaries(results, index.stem());
  const std::string earlier = fs::is_regular_file(index) && !is_sqlite_file(index) ? read_file(index) : "";
  const Strings earlier_parts = is_summary_index(earlier) ? summary_parts(earlier, index) : Strings{};
  make_directories(index.parent_path() / index.stem());
  for (const auto& [name, text] : summaries.parts) {
    write_output_file(arguments, index.parent_path() / name, text);
  }
  write_output_file(arguments, index, summaries.index);
  for (const std::string& name : earlier_parts) {
    // A copy of an index lists the folder of its original.
    if (!summaries.parts.contains(name) && fs::path(name).parent_path() == index.stem()) {
      fs::remove(index.parent_path() / name);
    }
  }
}

ExitStatus run_export(const Arguments& arguments) {
  if (arguments.summaries && fs::path(arguments.output).extension() != ".json") {
    throw bad_input("--summaries writes an index and a folder; name the index with -o NAME.json");
  }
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
  if ((arguments.latest || arguments.summaries) && !results.empty()) {
    results = latest_results(results);
    why_empty = fmt::format("has no decisions for {} to keep", arguments.latest ? "--latest" : "--summaries");
  }
  if (results.empty()) {
    write_output_without_results(arguments, write_export({}, false),
                                 fmt::format("{} {}", arguments.database().string(), why_empty));
  } else if (arguments.summaries) {
    write_summary_files(arguments, results);
  } else {
    write_output_file(arguments, arguments.output, write_export(results, arguments.compact));
  }
  return ExitStatus::done;
}

} // namespace

Command export_command() {
  return {.name = "export",
          .summary = "write the database as JSON, one record to a line",
          .options = {"--db", "--output", "--compact", "--latest", "--summaries", "--arch"},
          .run = run_export};
}

} // namespace primtune
