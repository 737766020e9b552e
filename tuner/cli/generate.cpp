#include "cli/generate.hpp"

#include "cli/at_hand.hpp"
#include "codegen/user_headers.hpp"
#include "model/json.hpp"
#include "pipeline/results_files.hpp"
#include "report/cards.hpp"

#include <iostream>

namespace primtune {
namespace {

ExitStatus run_generate(const Arguments& arguments) {
  if (arguments.json && arguments.changes == "-") {
    throw bad_input("--json and --changes - would both write to standard output; give --changes a file");
  }
  const std::vector<Sourced<Decision>> decisions = of_card(read_decisions(arguments.results_files()), arguments.card);
  const Panels panels = panels_of(decisions);
  const SetupsAtHand at_hand = setups_at_hand(arguments, panels);
  const ExitStatus status = update_headers(arguments, decisions);
  if (arguments.json) {
    std::cout << dump({{"rows", rows_json(panels, at_hand)}}, 2) << '\n' << std::flush;
  }
  std::cerr << card_notes(panels, panels) << staleness_notes(panels, at_hand);
  return status;
}

} // namespace

ExitStatus update_headers(const Arguments& arguments, const std::vector<Sourced<Decision>>& decisions) {
  const OutputPlan plan = plan_output(arguments.header_directory(), choices_from(decisions), arguments.prune);
  if (!plan.unknown_rows.empty()) {
    std::cerr << fmt::format("{} has {} row(s) that these results know nothing about, such as {}. They stay; "
                             "`primtune import` the results that they came from, or drop them with --prune.\n",
                             arguments.header_directory(), plan.unknown_rows.size(), plan.unknown_rows.front().name());
  }
  if (!arguments.changes.empty()) {
    write_named_file(arguments, arguments.changes, changed_rows_table(plan));
  }
  if (!arguments.check) {
    write_output(plan);
    for (const auto& [slot, row] : rows_among(plan.before)) {
      if (plan.after.contains(slot) && !plan.after.at(slot).policy) {
        std::cerr << fmt::format("{} loses its row: the results decide for stock\n", slot.name());
      }
    }
    for (const std::string& line : includes_to_add(rows_among(plan.after))) {
      std::cerr << line << '\n';
    }
    std::cerr << fmt::format("wrote {} row(s) to {}\n", rows_among(plan.after).size(), arguments.header_directory());
    return ExitStatus::done;
  }
  const std::string difference = output_difference(plan);
  (arguments.json ? std::cerr : std::cout) << difference << std::flush;
  const bool is_current = difference.empty() && plan.unknown_rows.empty();
  std::cerr << arguments.header_directory() << (is_current ? " is up to date\n" : " is not what the results give\n");
  return is_current ? ExitStatus::done : ExitStatus::failed;
}

Command generate_command() {
  return {.name = "generate",
          .summary = "write the headers from stored results",
          .options = {"--db", "--results", "--out", "--check", "--prune", "--changes", "--card", "--cccl", "--rocprim",
                      "--json"},
          .run = run_generate};
}

} // namespace primtune
