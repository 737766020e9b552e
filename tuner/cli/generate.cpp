#include "cli/steps.hpp"
#include "codegen/output.hpp"
#include "codegen/user_headers.hpp"
#include "db/results_files.hpp"
#include "db/store.hpp"
#include "model/json.hpp"
#include "report/cards.hpp"

#include <iostream>

namespace primtune {
namespace {

std::optional<std::string> manifest_text(const Arguments& arguments) {
  return read_file_if_present(fs::path(arguments.header_directory()) / manifest_name);
}

Decisions chosen_decisions(const Arguments& arguments) {
  return of_card(read_decisions(arguments.results_files()), arguments.card);
}

// Without --prune it is empty if the results know every row.
std::string unknown_rows_note(const Arguments& arguments, const OutputPlan& plan) {
  const std::string directory = arguments.header_directory();
  const std::string rows =
      fmt::format("{} row(s) that these results know nothing about{}", plan.unknown_rows.size(),
                  plan.unknown_rows.empty() ? "" : ", such as " + plan.unknown_rows.front().name());
  if (!arguments.prune) {
    return plan.unknown_rows.empty() ? ""
                                     : fmt::format("{} has {}. They stay; `primtune import` the results that they came "
                                                   "from, or drop them with --prune.\n",
                                                   directory, rows);
  }
  return fmt::format("--prune {} {}\n", arguments.check ? "would drop" : "dropped",
                     plan.has_lost_manifest ? "all earlier rows, which cannot be counted without their manifest"
                                            : rows);
}

void write_headers(const Arguments& arguments, const OutputPlan& plan) {
  write_output(plan);
  std::cerr << unknown_rows_note(arguments, plan);
  for (const auto& [key, row] : rows_among(plan.before)) {
    if (plan.after.contains(key) && plan.after.at(key).row.empty()) {
      std::cerr << fmt::format("{} loses its row: the results decide for stock\n", key.name());
    }
  }
  for (const std::string& line : includes_to_add(rows_among(plan.after))) {
    std::cerr << line << '\n';
  }
  std::cerr << fmt::format("wrote {} row(s) to {}\n", rows_among(plan.after).size(), arguments.header_directory());
}

ExitStatus check_headers(const Arguments& arguments, const OutputPlan& plan) {
  std::cerr << unknown_rows_note(arguments, plan);
  const std::string difference = output_difference(plan);
  (arguments.json ? std::cerr : std::cout) << difference << std::flush;
  const bool is_current = difference.empty() && plan.unknown_rows.empty();
  std::cerr << arguments.header_directory() << (is_current ? " is up to date\n" : " is not what the results give\n");
  return is_current ? ExitStatus::done : ExitStatus::failed;
}

ExitStatus run_generate(const Arguments& arguments) {
  if (arguments.json && arguments.changes == "-") {
    throw bad_input("--json and --changes - would both write to standard output; give --changes a file");
  }
  const std::optional<std::string> earlier_manifest = manifest_text(arguments);
  const Decisions decisions = chosen_decisions(arguments);
  const Selections selections = select_rows(decisions);
  const SetupsAtHand at_hand = setups_at_hand(arguments, selections);
  const ExitStatus status = update_headers(arguments, decisions, earlier_manifest);
  if (arguments.json) {
    std::cout << dump({{"rows", rows_json(selections, at_hand)}}, 2) << '\n' << std::flush;
  }
  std::cerr << card_notes(selections, selections) << staleness_notes(selections, at_hand);
  return status;
}

} // namespace

ExitStatus update_headers(const Arguments& arguments, const Decisions& decisions,
                          const std::optional<std::string>& earlier_manifest) {
  Choices choices = choices_from(decisions);
  if (!arguments.check) {
    make_directories(arguments.header_directory());
  }
  const FileLock lock(arguments.header_directory(), FileLock::Wait::yes);
  // A writer that came in between may have read newer decisions from the same database, and these must not undo them.
  if (manifest_text(arguments) != earlier_manifest && std::ranges::all_of(arguments.results_files(), is_sqlite_file)) {
    choices = choices_from(chosen_decisions(arguments));
  }
  const OutputPlan plan = plan_output(arguments.header_directory(), std::move(choices), arguments.prune);
  if (!arguments.changes.empty()) {
    write_output_file(arguments, arguments.changes, changed_rows_table(plan));
  }
  if (arguments.check) {
    return check_headers(arguments, plan);
  }
  write_headers(arguments, plan);
  return ExitStatus::done;
}

Command generate_command() {
  return {
      .name = "generate",
      .summary = "write the headers from stored results",
      .options = {"--db", "--results", "--out", "--check", "--prune", "--changes", "--card", library_options, "--json"},
      .run = run_generate};
}

} // namespace primtune
