#include "cli/steps.hpp"
#include "db/results_files.hpp"
#include "db/store.hpp"
#include "report/page/page.hpp"
#include "select/selection.hpp"

#include <limits>

namespace primtune {
namespace {

struct ReportedRecords {
  Decisions decisions;
  std::vector<Sourced<Trial>> trials;
};

ReportedRecords read_reported_records(const std::vector<fs::path>& files) {
  ReportedRecords records;
  for (const fs::path& file : files) {
    if (std::error_code ignored; !fs::exists(file, ignored)) {
      // It throws the error that `show` gives, which says how to get a database.
      read_decisions({file});
    }
    for (Results& group : read_results(file)) {
      for (Decision& decision : group.decisions) {
        records.decisions.push_back({group.provenance, std::move(decision)});
      }
      for (Trial& trial : group.trials) {
        records.trials.push_back({group.provenance, std::move(trial)});
      }
    }
  }
  sort_oldest_first(records.decisions);
  return records;
}

ExitStatus run_report(const Arguments& arguments) {
  const std::optional<Arch> arch = arguments.chosen_arch();
  const int series = arguments.library_version.empty() ? 0 : parse_series(arguments.library_version);
  ReportedRecords records = read_reported_records(arguments.results_files());
  if (!arguments.card.empty()) {
    records.decisions = of_card(std::move(records.decisions), arguments.card);
    keep_one_card(records.trials, records.decisions.front().provenance.card);
  }

  std::set<std::string> names;
  std::set<std::string> held;
  const auto note = [&](const auto& sourced) {
    const Provenance& source = sourced.provenance;
    names.insert(sourced.record.workload);
    held.insert(fmt::format("{} with {} {}", source.arch.name(), source.arch.library_name(),
                            series_name(source.library.series())));
  };
  std::ranges::for_each(records.decisions, note);
  std::ranges::for_each(records.trials, note);
  const std::vector<Workload> selected = arguments.shown(arguments.only, names);
  std::erase_if(names, [&](const std::string& name) { return !holds(selected, recorded_workload(name)); });
  const auto is_unwanted = [&](const auto& sourced) {
    return (arch && sourced.provenance.arch != *arch) ||
           (series != 0 && sourced.provenance.library.series() != series) || !names.contains(sourced.record.workload);
  };
  std::erase_if(records.decisions, is_unwanted);
  std::erase_if(records.trials, is_unwanted);

  const std::vector<page::Setup> setups =
      page::sort_into_setups(std::move(records.decisions), std::move(records.trials));
  const std::string text =
      page::report_page(setups, arguments.full ? std::numeric_limits<std::size_t>::max() : page::usual_most_bytes);
  if (held.empty()) {
    write_output_without_results(arguments, text, "the results are empty");
  } else if (setups.empty()) {
    write_output_without_results(
        arguments, text,
        fmt::format("the results hold nothing for this selection; they cover: {}", fmt::join(held, ", ")));
  } else {
    write_output_file(arguments, arguments.output, text);
  }
  return ExitStatus::done;
}

} // namespace

Command report_command() {
  return {.name = "report",
          .summary = "write the results as one HTML page, with plots",
          .options = {"--db", "--results", "--output", "--workloads", "--only", "--arch", version_option, "--card",
                      "--full"},
          .run = run_report};
}

} // namespace primtune
