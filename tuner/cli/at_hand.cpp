#include "cli/at_hand.hpp"

#include "jit/toolchain.hpp"

namespace primtune {

SetupsAtHand setups_at_hand(const Arguments& arguments, const Panels& panels) {
  SetupsAtHand setups;
  for (const auto& [slot, panel] : panels) {
    const Vendor vendor = slot.arch.vendor;
    if (setups.contains(vendor)) {
      continue;
    }
    std::optional<ToolsAtHand>& tools = setups[vendor];
    const std::string& named = vendor == Vendor::amd ? arguments.rocprim : arguments.cccl;
    const std::optional<fs::path> library = named.empty() ? std::nullopt : std::optional<fs::path>(named);
    try {
      const Toolchain toolchain = find_toolchain(slot.arch, {library, library});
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
