#include "cli/generate.hpp"

#include "codegen/user_headers.hpp"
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
    std::cerr << fmt::format("wrote {} row(s) to {}\n", rows_among(plan.after).size(), arguments.out);
    return ExitStatus::done;
  }
  const std::string difference = output_difference(plan);
  std::cout << difference << std::flush;
  const bool is_current = difference.empty() && plan.unknown_rows.empty();
  std::cerr << arguments.out << (is_current ? " is up to date\n" : " is not what the results give\n");
  return is_current ? ExitStatus::done : ExitStatus::failed;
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
