#include "cli/command.hpp"
#include "gpu/bench_process.hpp"
#include "jit/rocm.hpp"
#include "jit/toolkit.hpp"
#include "model/json.hpp"
#include "pipeline/device_list.hpp"
#include "pipeline/gpu_access.hpp"
#include "primitives/registry.hpp"
#include "report/table.hpp"

#include <algorithm>
#include <iostream>

namespace primtune {
namespace {

struct Finding {
  std::string what;
  bool is_found;
  std::string detail; // where it is, or how to get it
};

template <class Look> Finding examine(const std::string& what, const std::string& remedy, Look look) {
  try {
    return {what, true, look()};
  } catch (const Error& error) {
    if (error.status() != ExitStatus::missing_environment) {
      throw;
    }
    return {what, false, error.what() + remedy};
  }
}

// Each compiler is made to compile something, since being there is not the same as working.
void examine_compilers(Builder& builder, const std::string& jit, std::vector<Finding>& findings) {
  const Toolchain& toolchain = builder.toolchain();
  findings.push_back(examine(jit, "", [&] {
    builder.stock(standard_workloads(builder.family()).front());
    return toolchain.jit.compiler;
  }));
  findings.push_back(examine(toolchain.driver_name, "", [&] {
    const Build build = builder.probe({.user_flags = toolchain.driver_flags});
    if (!build.succeeded()) {
      throw missing("it cannot compile {}; it needs a host compiler that it supports, such as g++: {}",
                    builder.arch().library_name(), first_lines(build.log, 3));
    }
    return toolchain.driver.string();
  }));
}

std::vector<Finding> examine_cuda(const ChosenLibraries& chosen) {
  std::optional<Cccl> cccl;
  std::vector findings{examine("CUDA Toolkit", "", [&] {
    const Toolkit toolkit = find_toolkit(chosen.cccl);
    cccl = toolkit.cccl;
    return fmt::format("{} in {}, by {}", toolkit.version_name(), toolkit.root.string(), toolkit.found_by);
  })};
  if (cccl) {
    findings.push_back({"CCCL", true, cccl->version.name() + " in " + cccl->include.string()});
  }
  return findings;
}

std::vector<Finding> examine_rocm(const ChosenLibraries& chosen) {
  Rocm rocm;
  std::vector findings{examine("ROCm", "", [&] {
    rocm = find_rocm();
    return fmt::format("HIP {} in {}, by {}", rocm.version, rocm.root.string(), rocm.found_by);
  })};
  if (findings.front().is_found) {
    findings.push_back(examine("rocPRIM", "", [&] {
      const Rocprim rocprim = find_rocprim(chosen.rocprim, rocm);
      return rocprim.version.name() + " in " + rocprim.include.string();
    }));
  }
  return findings;
}

// A process that only holds a context is named, but does not stand in the way of tuning.
std::string examine_neighbours(Bench& bench, Builder& builder) {
  const Neighbours neighbours = bench.look_for_neighbours(builder.harness());
  if (neighbours.is_time_slicing()) {
    throw missing("{}. End it, or choose another GPU with --device or {}.", neighbours.describe(),
                  visibility_variable(builder.arch()));
  }
  return neighbours.listed > 0 ? neighbours.describe() : "no other process was seen on the GPU";
}

ExitStatus run_doctor(const Arguments& arguments) {
  std::optional<Arch> arch = arguments.named_arch();
  std::vector<Finding> findings;
  BenchProcess bench(measure_command(arch, parse_one_device(arguments.device)), {});
  findings.push_back(examine("GPU", ". Tuning needs a GPU and its driver; the other commands do not.", [&] {
    const DeviceInfo device = bench.describe();
    arch = device.arch;
    const std::string place =
        device.visible_gpus > 1 ? fmt::format("; --device {} of 0 to {}", device.ordinal, device.visible_gpus - 1) : "";
    return fmt::format("{} ({}), {} MiB free, driver for {}{}", device.card, device.arch.name(),
                       device.free_bytes >> 20U, device.driver, place);
  }));
  const BuildSettings settings = arguments.build_settings();
  const std::vector<Finding> cuda = examine_cuda(settings.libraries);
  const std::vector<Finding> rocm = examine_rocm(settings.libraries);
  // With no GPU to tell, it is the platform that is installed.
  const bool has_only_rocm = !cuda.front().is_found && rocm.front().is_found && !environment_variable("CUDA_HOME");
  const Arch target = arch.value_or(has_only_rocm ? Arch{0x90a, Vendor::amd} : Arch{90});
  const bool is_amd = target.vendor == Vendor::amd;
  std::ranges::copy(is_amd ? rocm : cuda, std::back_inserter(findings));
  if (findings.back().is_found) {
    Builder builder(settings, target);
    examine_compilers(builder, is_amd ? "hiprtc" : "NVRTC", findings);
    if (findings.front().is_found) {
      findings.push_back(examine("Sole use", "", [&] { return examine_neighbours(bench, builder); }));
    }
  }
  const bool is_ready = std::ranges::all_of(findings, &Finding::is_found);
  if (!is_amd) {
    findings.push_back(rocm.front());
    findings.back().detail += rocm.front().is_found ? "; --arch gfx90a examines it" : " Only AMD's GPUs need it.";
  }

  std::vector<Strings> rows;
  nlohmann::json list = nlohmann::json::array();
  for (const auto& [what, is_found, detail] : findings) {
    rows.push_back({what, is_found ? "ok" : "missing", join(split(detail, '\n'), " ")});
    list.push_back({{"what", what}, {"is_found", is_found}, {"detail", detail}});
  }
  std::cout << (arguments.json ? dump({{"findings", list}}, 2) + "\n" : format_table(rows));
  return is_ready ? ExitStatus::done : ExitStatus::missing_environment;
}

} // namespace

Command doctor_command() {
  return {.name = "doctor",
          .summary = "say what was found, what is missing, and how to get it",
          .options = {"--arch", "--device", "--cccl", "--rocprim", "--cache", "--json"},
          .run = run_doctor};
}

} // namespace primtune
