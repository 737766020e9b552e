#include "cli/command.hpp"
#include "inspect/listing.hpp"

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
  std::cout << workload_listing(inventory);
  std::cerr << inventory_summary(inventory) << '\n';
  return ExitStatus::done;
}

} // namespace

Command inspect_command() {
  return {.name = "inspect",
          .summary = "list the CUB workloads in a built program, as a workload file",
          .operands_name = "BINARY",
          .operands_help = "executables, shared libraries, archives or objects",
          .run = run_inspect};
}

} // namespace primtune
