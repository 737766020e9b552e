#include "cli/command.hpp"
#include "db/results_files.hpp"
#include "inspect/listing.hpp"

#include <iostream>

namespace primtune {

namespace {

// Beside an installed program, or in the checkout above a build directory.
std::vector<fs::path> shipped_results() {
  std::error_code ignored;
  const fs::path root = fs::read_symlink("/proc/self/exe", ignored).parent_path().parent_path();
  std::set<fs::path> files;
  for (const char* directory : {"share/primtune/results", "db/results"}) {
    for (const auto& entry : fs::directory_iterator(root / directory, ignored)) {
      if (entry.path().extension() == ".json") {
        files.insert(entry.path());
      }
    }
    if (!files.empty()) {
      break;
    }
  }
  return {files.begin(), files.end()};
}

KnownRows rows_to_ask(const Arguments& arguments, const Inventory& inventory) {
  const std::optional<Arch> arch = arguments.chosen_arch();
  const bool are_named = !arguments.results.empty() || !arguments.db.empty();
  if (!are_named && inventory.calls().empty()) {
    return {};
  }
  const std::vector<fs::path> files = are_named ? arguments.results_files() : shipped_results();
  return {read_decisions(files), join(mapped(files, [](const fs::path& file) { return file.string(); }), ", "), arch};
}

ExitStatus run_inspect(const Arguments& arguments) {
  if (arguments.operands.empty()) {
    throw bad_input("name the executables, libraries, archives or objects to inspect");
  }
  Inventory inventory;
  for (const std::string& file : arguments.operands) {
    read_binary(file, [&](const ObjectFile& object) { inventory.add(object); });
  }
  const KnownRows rows = rows_to_ask(arguments, inventory);
  std::cerr << inventory_summary(inventory, rows);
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
