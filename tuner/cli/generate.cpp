#include "cli/generate.hpp"

#include "pipeline/results_files.hpp"

#include <iostream>

namespace primtune {

ExitStatus update_headers(const Arguments& arguments, const std::vector<Sourced<Decision>>& decisions) {
  const OutputPlan plan = plan_output(arguments.out, choices_from(decisions), arguments.prune);
  if (!plan.unknown_rows.empty()) {
    std::cerr << fmt::format("{} has {} row(s) that these results know nothing about, such as {}. They stay; "
                             "`primtune import` the results that they came from, or drop them with --prune.\n",
                             arguments.out, plan.unknown_rows.size(), plan.unknown_rows.front().name());
  }
  if (!arguments.changes.empty()) {
    write_file(arguments.changes, changed_rows_table(plan));
  }
  if (!arguments.check) {
    write_output(plan);
    std::cerr << fmt::format("wrote {} row(s) to {}\n", rows_among(plan.after).size(), arguments.out);
    return ExitStatus::done;
  }
  const std::string difference = output_difference(plan);
  std::cout << difference << std::flush;
  std::cerr << arguments.out << (difference.empty() ? " is up to date\n" : " is not what the results give\n");
  return difference.empty() ? ExitStatus::done : ExitStatus::failed;
}

Command generate_command() {
  return {.name = "generate",
          .summary = "write the headers from stored results",
          .options = {"--db", "--results", "--out", "--check", "--prune", "--changes"},
          .run = [](const Arguments& arguments) {
            return update_headers(arguments, read_decisions(arguments.results_files()));
          }};
}

} // namespace primtune
