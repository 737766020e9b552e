#include "cli/steps.hpp"

namespace primtune {

SetupsAtHand setups_at_hand(const Arguments& arguments, const Selections& selections) {
  SetupsAtHand setups;
  for (const auto& [key, selection] : selections) {
    const Platform* platform = key.arch.platform;
    if (setups.contains(platform)) {
      continue;
    }
    std::optional<ToolsAtHand>& tools = setups[platform];
    const std::optional<fs::path> library = arguments.library(platform);
    try {
      const Toolchain toolchain = platform->compilers->find(key.arch, library);
      tools = {toolchain.compiler, toolchain.library, toolchain.library_hash};
    } catch (const Error& error) {
      if (error.status() == ExitStatus::interrupted || (library && error.status() == ExitStatus::bad_input)) {
        throw;
      }
    } catch (const fs::filesystem_error&) {
      tools.reset();
    }
  }
  return setups;
}

} // namespace primtune
