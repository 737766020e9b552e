// What this machine has for a command to go by: its GPU, its toolkits, and the results that came with the program.
#include "cli/steps.hpp"
#include "db/results_files.hpp"
#include "fleet/device_list.hpp"
#include "measure/bench_process.hpp"

namespace primtune {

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

DeviceInfo gpu_at_hand(const Arguments& arguments) {
  return BenchProcess(measure_command(std::nullopt, parse_one_device(arguments.device)), {}).describe();
}

std::optional<ToolsAtHand> tools_at_hand(const Arguments& arguments, Arch arch) {
  const std::optional<fs::path> library = arguments.library(arch.platform);
  try {
    const Toolchain toolchain = arch.platform->compilers->find(arch, library);
    return ToolsAtHand{toolchain.compiler, toolchain.library, toolchain.library_hash};
  } catch (const Error& error) {
    if (error.status() == ExitStatus::interrupted || (library && error.status() == ExitStatus::bad_input)) {
      throw;
    }
    return std::nullopt;
  } catch (const fs::filesystem_error&) {
    return std::nullopt;
  }
}

SetupsAtHand setups_at_hand(const Arguments& arguments, const Selections& selections) {
  SetupsAtHand setups;
  for (const auto& [key, selection] : selections) {
    if (!setups.contains(key.arch.platform)) {
      setups[key.arch.platform] = tools_at_hand(arguments, key.arch);
    }
  }
  return setups;
}

KnownRows rows_at_hand(const Arguments& arguments, std::optional<Arch> arch) {
  const bool are_named = !arguments.results.empty() || !arguments.db.empty();
  const std::vector<fs::path> files = are_named ? arguments.results_files() : shipped_results();
  return {read_decisions(files), join(mapped(files, [](const fs::path& file) { return file.string(); }), ", "), arch};
}

} // namespace primtune
