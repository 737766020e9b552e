#include "cli/command.hpp"
#include "codegen/rows.hpp"
#include "db/store.hpp"
#include "pipeline/results_files.hpp"
#include "primitives/registry.hpp"
#include "report/winners.hpp"

#include <algorithm>
#include <iostream>
#include <set>

namespace primtune {
namespace {

std::vector<Sourced<Trial>> trials_of(const std::set<std::string>& workloads, const std::vector<fs::path>& files) {
  std::vector<Sourced<Trial>> trials;
  for (const fs::path& file : files) {
    if (is_sqlite_file(file)) {
      Store store(file, Store::Mode::existing);
      for (const std::string& workload : workloads) {
        std::ranges::move(store.trials(workload), std::back_inserter(trials));
      }
      continue;
    }
    for (const Results& group : read_results(file)) {
      for (const Trial& trial : group.trials) {
        if (workloads.contains(trial.workload)) {
          trials.push_back({group.provenance, trial});
        }
      }
    }
  }
  return trials;
}

ExitStatus run_show(const Arguments& arguments) {
  const std::optional<Arch> arch = arguments.chosen_arch();
  const std::string& version = arguments.cccl_version;
  const int series = version.empty() ? 0 : parse_series(version);
  const auto is_selected = [&](const Provenance& provenance) {
    return (!arch || provenance.arch == *arch) && (series == 0 || provenance.library.series() == series);
  };
  Strings patterns = arguments.only;
  patterns.insert(patterns.end(), arguments.operands.begin(), arguments.operands.end());

  Decisions decisions;
  Strings known;
  std::set<std::string> held;
  for (const auto& [slot, decision] : latest_decisions(read_decisions(arguments.results_files()))) {
    if (is_selected(decision.provenance)) {
      decisions.push_back(decision);
    }
    known.push_back(decision.record.workload);
    held.insert(fmt::format("{} with {} {}", slot.arch.name(), slot.arch.library_name(), series_name(slot.series)));
  }
  const std::vector<Workload> selected = select_workloads(patterns, recorded_workloads(known));
  std::erase_if(decisions,
                [&](const Sourced<Decision>& decision) { return !holds(selected, decision.record.workload); });
  if (decisions.empty()) {
    std::cerr << fmt::format("the results hold no decision for this selection; they cover: {}\n",
                             fmt::join(held, ", "));
  }
  if (arguments.json) {
    std::cout << winners_json(decisions);
  } else if (!arguments.operands.empty() && selected.size() == 1) {
    // A decision that is shared with a twin has its trials under the twin's name.
    std::set<std::string> names{selected.front().name};
    for (const Sourced<Decision>& decision : decisions) {
      names.insert(decision.record.workload);
    }
    std::vector<Sourced<Trial>> trials = trials_of(names, arguments.results_files());
    std::erase_if(trials, [&](const Sourced<Trial>& trial) { return !is_selected(trial.provenance); });
    std::cout << winners_detail(decisions, trials);
  } else {
    std::cout << winners_table(decisions);
  }
  return ExitStatus::done;
}

} // namespace

Command show_command() {
  return {.name = "show",
          .summary = "show the winners, with the evidence for each",
          .options = {"--db", "--results", "--only", "--arch", "--cccl-version", "--json"},
          .operands_name = "WORKLOAD",
          .operands_help = "show this workload cell by cell",
          .run = run_show};
}

} // namespace primtune
