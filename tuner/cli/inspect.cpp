#include "cli/steps.hpp"
#include "inspect/listing.hpp"
#include "record/own_rows.hpp"

#include <iostream>

namespace primtune {

namespace {

ExitStatus run_inspect(const Arguments& arguments) {
  if (arguments.operands.empty()) {
    throw bad_input("name the executables, libraries, archives or objects to inspect");
  }
  Inventory inventory;
  for (const std::string& file : arguments.operands) {
    read_binary(file, [&](const ObjectFile& object) { inventory.add(object); });
  }
  const std::optional<Arch> arch = arguments.chosen_arch();
  const bool needs_rows = !arguments.results.empty() || !arguments.db.empty() || !inventory.calls().empty();
  const KnownRows rows = needs_rows ? rows_at_hand(arguments, arch) : KnownRows();
  std::cerr << inventory_summary(inventory, rows)
            << own_row_notes(rows, {arguments.operands.begin(), arguments.operands.end()});
  std::cout << workload_listing(inventory, rows);
  return ExitStatus::done;
}

} // namespace

Command inspect_command() {
  return {.name = "inspect",
          .summary = "list the CUB workloads in a built program, and the rows that they would take",
          .options = {"--db", "--results", "--arch"},
          .operands_name = "BINARY",
          .operands_help = "executables, shared libraries, archives or objects",
          .run = run_inspect};
}

} // namespace primtune
