#include "cli/steps.hpp"
#include "codegen/output.hpp"
#include "fleet/device_list.hpp"
#include "fleet/shards.hpp"

#include <ranges>

namespace primtune {
namespace {

// The libraries that the run may turn out to tune, the likeliest first.
std::vector<Family> possible_families(const Arguments& arguments) {
  const std::optional<Arch> arch = arguments.named_arch();
  std::vector<Family> families;
  for (const Platform* platform : arch ? std::vector{arch->platform} : platforms()) {
    const Compilers& compilers = *platform->compilers;
    const auto is_installed = [&] { return compilers.examine(std::nullopt).front().is_found; };
    if (arch && compilers.require_target != nullptr && is_installed()) {
      compilers.require_target(*arch);
    }
    if (const std::optional<fs::path> library = arguments.library(platform)) {
      families.push_back(family_of(platform, compilers.library_version(library).series()));
    } else if (arch || platform == default_platform() || is_installed()) {
      for (const int generation : std::views::reverse(platform->generations)) {
        families.push_back({platform, generation});
      }
    }
  }
  return families;
}

} // namespace

void check_without_gpu(const Arguments& arguments, const std::function<std::vector<Task>(Family)>& tasks_for) {
  parse_shard(arguments.shard);
  parse_device_list(arguments.device);
  cache_limit();
  compile_time_limit();
  const std::vector<Family> families = possible_families(arguments);
  for (const OptIn* opt_in : arguments.chosen_opt_ins()) {
    if (const auto arch = arguments.named_arch();
        arch && arch->platform == opt_in->oldest.platform && *arch < opt_in->oldest) {
      throw bad_input("--{} needs {} or later, and --arch is {}", opt_in->name, opt_in->oldest.name(), arch->name());
    }
  }
  read_output_manifest(arguments.header_directory(), arguments.prune);
  if (std::error_code absent; fs::exists(arguments.database(), absent) && !fs::is_empty(arguments.database(), absent)) {
    const Store opened(arguments.database(), Store::Mode::existing);
  }

  std::vector<Error> errors;
  for (const Family family : families) {
    try {
      std::vector<Task> tasks = tasks_for(family);
      arguments.add_opt_ins(tasks);
      return;
    } catch (const Error& error) {
      errors.push_back(error);
    }
  }
  throw Error(errors.front());
}

} // namespace primtune
