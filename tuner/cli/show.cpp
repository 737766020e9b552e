#include "cli/steps.hpp"
#include "db/results_files.hpp"
#include "db/store.hpp"
#include "report/cards.hpp"
#include "report/winners.hpp"

#include <iostream>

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
  if (arguments.json && arguments.summary) {
    throw bad_input("give --json or --summary, not both");
  }
  const std::optional<Arch> arch = arguments.chosen_arch();
  const std::string& version = arguments.library_version;
  const int series = version.empty() ? 0 : parse_series(version);
  const auto is_selected = [&](const Provenance& provenance) {
    return (!arch || provenance.arch == *arch) && (series == 0 || provenance.library.series() == series);
  };
  Strings patterns = arguments.only;
  patterns.insert(patterns.end(), arguments.operands.begin(), arguments.operands.end());

  const Decisions decisions = of_card(read_decisions(arguments.results_files()), arguments.card);
  const Selections all = select_rows(decisions);
  std::set<std::string> known;
  std::set<std::string> held;
  for (const auto& [key, selection] : all) {
    for (const auto& [card, results] : selection.cards) {
      known.insert(results.own->record.workload);
    }
    held.insert(fmt::format("{} with {} {}", key.arch.name(), key.arch.library_name(), series_name(key.series)));
  }
  const std::vector<Workload> selected = arguments.shown(patterns, known);
  Selections selections = all;
  std::erase_if(selections, [&](const auto& entry) {
    return !is_selected(entry.second.cards.begin()->second.own->provenance) ||
           !holds(selected, entry.second.call.workload);
  });
  if (selections.empty()) {
    std::cerr << fmt::format("the results hold no decision for this selection; they cover: {}\n",
                             fmt::join(held, ", "));
  }
  const SetupsAtHand at_hand = setups_at_hand(arguments, selections);
  if (arguments.json) {
    std::cout << winners_json(selections, at_hand);
  } else if (arguments.summary) {
    std::cout << gains_summary(selections);
  } else if (!arguments.operands.empty() && selected.size() == 1) {
    // A decision that is shared with a twin has its trials under the twin's name.
    std::set<std::string> names{selected.front().name()};
    for (const auto& [key, selection] : selections) {
      for (const auto& [card, results] : selection.cards) {
        names.insert(results.own->record.workload);
      }
    }
    std::vector<Sourced<Trial>> trials = trials_of(names, arguments.results_files());
    std::erase_if(trials, [&](const Sourced<Trial>& trial) { return !is_selected(trial.provenance); });
    if (!arguments.card.empty()) {
      keep_one_card(trials, decisions.front().provenance.card);
    }
    std::cout << winners_detail(selections, at_hand, trials);
  } else {
    std::cout << winners_table(selections, at_hand);
  }
  std::cout << std::flush;
  const std::string notes = card_notes(selections, all) + staleness_notes(selections, at_hand);
  std::cerr << (arguments.summary && !notes.empty()
                    ? "There are notes on these rows, such as which are stale. Without --summary, `show` prints them.\n"
                    : notes);
  return ExitStatus::done;
}

} // namespace

Command show_command() {
  return {.name = "show",
          .summary = "show the winners, with the evidence for each",
          .options = {"--db", "--results", "--workloads", "--only", "--arch", version_option, "--card", library_options,
                      "--summary", "--json"},
          .operands_name = "WORKLOAD",
          .operands_help = "show this workload cell by cell",
          .run = run_show};
}

} // namespace primtune
