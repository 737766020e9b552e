#include "cli/at_hand.hpp"
#include "db/store.hpp"
#include "pipeline/results_files.hpp"
#include "primitives/registry.hpp"
#include "report/cards.hpp"
#include "report/summary.hpp"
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
  if (arguments.json && arguments.summary) {
    throw bad_input("give --json or --summary, not both");
  }
  const std::optional<Arch> arch = arguments.chosen_arch();
  const std::string& version = arguments.cccl_version;
  const int series = version.empty() ? 0 : parse_series(version);
  const auto is_selected = [&](const Provenance& provenance) {
    return (!arch || provenance.arch == *arch) && (series == 0 || provenance.library.series() == series);
  };
  Strings patterns = arguments.only;
  patterns.insert(patterns.end(), arguments.operands.begin(), arguments.operands.end());

  const Decisions decisions = of_card(read_decisions(arguments.results_files()), arguments.card);
  const Panels all = panels_of(decisions);
  Strings known;
  std::set<std::string> held;
  for (const auto& [slot, panel] : all) {
    for (const auto& [card, seat] : panel.seats) {
      known.push_back(seat.own->record.workload);
    }
    held.insert(fmt::format("{} with {} {}", slot.arch.name(), slot.arch.library_name(), series_name(slot.series)));
  }
  const std::vector<Workload> selected = arguments.shown(patterns, known);
  Panels panels = all;
  std::erase_if(panels, [&](const auto& entry) {
    return !is_selected(entry.second.seats.begin()->second.own->provenance) || !holds(selected, entry.first.workload);
  });
  if (panels.empty()) {
    std::cerr << fmt::format("the results hold no decision for this selection; they cover: {}\n",
                             fmt::join(held, ", "));
  }
  const SetupsAtHand at_hand = setups_at_hand(arguments, panels);
  if (arguments.json) {
    std::cout << winners_json(panels, at_hand);
  } else if (arguments.summary) {
    std::cout << gains_summary(panels);
  } else if (!arguments.operands.empty() && selected.size() == 1) {
    // A decision that is shared with a twin has its trials under the twin's name.
    std::set<std::string> names{selected.front().name};
    for (const auto& [slot, panel] : panels) {
      for (const auto& [card, seat] : panel.seats) {
        names.insert(seat.own->record.workload);
      }
    }
    std::vector<Sourced<Trial>> trials = trials_of(names, arguments.results_files());
    std::erase_if(trials, [&](const Sourced<Trial>& trial) {
      return !is_selected(trial.provenance) ||
             (!arguments.card.empty() && trial.provenance.card != decisions.front().provenance.card);
    });
    std::cout << winners_detail(panels, at_hand, trials);
  } else {
    std::cout << winners_table(panels, at_hand);
  }
  std::cout << std::flush;
  std::cerr << card_notes(panels, all) << staleness_notes(panels, at_hand);
  return ExitStatus::done;
}

} // namespace

Command show_command() {
  return {.name = "show",
          .summary = "show the winners, with the evidence for each",
          .options = {"--db", "--results", "--workloads", "--only", "--arch", "--cccl-version", "--card", "--cccl",
                      "--rocprim", "--summary", "--json"},
          .operands_name = "WORKLOAD",
          .operands_help = "show this workload cell by cell",
          .run = run_show};
}

} // namespace primtune
