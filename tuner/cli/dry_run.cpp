#include "cli/dry_run.hpp"

#include "codegen/output.hpp"
#include "jit/rocm.hpp"
#include "jit/toolkit.hpp"
#include "pipeline/device_list.hpp"
#include "pipeline/shards.hpp"

namespace primtune {
namespace {

std::optional<Rocm> rocm_if_installed() {
  try {
    return find_rocm();
  } catch (const Error&) {
    return std::nullopt;
  }
}

// The libraries that the run may turn out to tune, the likeliest first.
std::vector<Family> possible_families(const Arguments& arguments) {
  const std::optional<Arch> arch = arguments.named_arch();
  if (arch && arch->vendor == Vendor::nvidia) {
    return {Family::cub};
  }
  const std::optional<Rocm> rocm = rocm_if_installed();
  if (arch && rocm) {
    require_known_target(arch->name(), rocm->hiprtc);
  }
  std::vector families{Family::rocprim_6, Family::rocprim_5};
  if (!arguments.rocprim.empty()) {
    const Rocprim rocprim = find_rocprim(arguments.rocprim, rocm.value_or(Rocm{}));
    families = {family_of({.vendor = Vendor::amd}, rocprim.version.series())};
  } else if (!arch && !rocm) {
    families.clear();
  }
  if (!arch) {
    families.insert(families.begin(), Family::cub);
  }
  return families;
}

} // namespace

void check_without_gpu(const Arguments& arguments, const std::function<std::vector<Task>(Family)>& tasks_for) {
  parse_shard(arguments.shard);
  parse_device_list(arguments.device);
  cache_limit();
  compile_time_limit();
  if (!arguments.cccl.empty()) {
    chosen_cccl(arguments.cccl);
  }
  if (const auto arch = arguments.named_arch();
      arguments.native && arch && arch->vendor == Vendor::nvidia && *arch < oldest_native_arch) {
    throw bad_input("--native needs {} or later, and --arch is {}", oldest_native_arch.name(), arch->name());
  }
  read_output_manifest(arguments.header_directory(), arguments.prune);
  if (std::error_code absent; fs::exists(arguments.database(), absent) && !fs::is_empty(arguments.database(), absent)) {
    const Store opened(arguments.database(), Store::Mode::existing);
  }

  std::vector<Error> errors;
  for (const Family family : possible_families(arguments)) {
    try {
      std::vector<Task> tasks = tasks_for(family);
      arguments.add_native(tasks);
      return;
    } catch (const Error& error) {
      errors.push_back(error);
    }
  }
  throw Error(errors.front());
}

} // namespace primtune
