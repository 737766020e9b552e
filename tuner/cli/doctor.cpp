#include "base/table.hpp"
#include "cli/command.hpp"
#include "fleet/device_list.hpp"
#include "measure/bench_process.hpp"
#include "record/recorder.hpp"

#include <iostream>

namespace primtune {
namespace {

// Each compiler is made to compile something, since being there is not the same as working.
void examine_compilers(Builder& builder, std::vector<Finding>& findings) {
  const Toolchain& toolchain = builder.toolchain();
  findings.push_back(examine(builder.platform().jit, [&] {
    builder.stock(standard_workloads(builder.family()).front());
    return toolchain.jit.compiler;
  }));
  findings.push_back(examine(builder.platform().driver, [&] {
    const Build build = builder.probe({.user_flags = toolchain.driver_flags});
    if (!build.succeeded()) {
      throw missing("it cannot compile {}; it needs a host compiler that it supports, such as g++: {}",
                    builder.arch().library_name(), first_lines(build.log, 3));
    }
    return toolchain.driver.string();
  }));
}

// With no GPU to tell, it is the first platform that is installed, or whose variable says where it should be.
Arch likely_target(const std::map<const Platform*, std::vector<Finding>>& installations) {
  const auto found = std::ranges::find_if(platforms(), [&](const Platform* platform) {
    return installations.at(platform).front().is_found || environment_variable(platform->home_variable.c_str());
  });
  const Platform* platform = found == platforms().end() ? default_platform() : *found;
  return {platform->usual_arch, platform};
}

// A process that only holds a context is named, but does not stand in the way of tuning.
std::string examine_neighbours(Bench& bench, Builder& builder) {
  const Neighbours neighbours = bench.look_for_neighbours(builder.harness());
  if (neighbours.is_time_slicing()) {
    throw missing("{}. End it, or choose another GPU with --device or {}.", neighbours.describe(),
                  builder.platform().visibility_variable);
  }
  return neighbours.listed > 0 ? neighbours.describe() : "no other process was seen on the GPU";
}

ExitStatus run_doctor(const Arguments& arguments) {
  std::optional<Arch> arch = arguments.named_arch();
  std::vector<Finding> findings;
  BenchProcess bench(measure_command(arch, parse_one_device(arguments.device)), {});
  findings.push_back(examine("GPU", [&] {
    const DeviceInfo device = bench.describe();
    arch = device.arch;
    const std::string place =
        device.visible_gpus > 1 ? fmt::format("; --device {} of 0 to {}", device.ordinal, device.visible_gpus - 1) : "";
    return fmt::format("{} ({}), {} MiB free, driver for {}{}", device.card, device.arch.name(),
                       device.free_bytes >> 20U, device.driver, place);
  }));
  findings.back().detail +=
      findings.back().is_found ? "" : ". Tuning needs a GPU and its driver; the other commands do not.";
  std::map<const Platform*, std::vector<Finding>> installations;
  for (const Platform* platform : platforms()) {
    installations[platform] = platform->compilers->examine(arguments.library(platform));
  }
  const Arch target = arch.value_or(likely_target(installations));
  std::ranges::copy(installations.at(target.platform), std::back_inserter(findings));
  if (findings.back().is_found) {
    Builder builder(arguments.build_settings(target), target);
    examine_compilers(builder, findings);
    if (findings.front().is_found) {
      findings.push_back(examine("Sole use", [&] { return examine_neighbours(bench, builder); }));
    }
  }
  const bool is_ready = std::ranges::all_of(findings, &Finding::is_found);
  if (const Recorder* recorder = target.platform->recorder) {
    Finding& finding = findings.emplace_back(examine("Recording", recorder->describe));
    finding.detail += finding.is_found ? "" : " Only record and optimize need it.";
  }
  for (const Platform* other : platforms()) {
    if (other != target.platform && other != default_platform()) {
      Finding& finding = findings.emplace_back(installations.at(other).front());
      finding.detail += finding.is_found ? fmt::format("; --arch {} examines it", other->arch_name(other->usual_arch))
                                         : fmt::format(" Only {}'s GPUs need it.", other->vendor);
    }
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
          .options = {"--arch", "--device", library_options, "--cache", "--json"},
          .run = run_doctor};
}

} // namespace primtune
