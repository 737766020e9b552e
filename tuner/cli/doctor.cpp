#include "cli/command.hpp"
#include "gpu/bench_process.hpp"
#include "model/json.hpp"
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
void examine_toolkit(const Arguments& arguments, Arch arch, std::optional<Builder>& builder,
                     std::vector<Finding>& findings) {
  findings.push_back(examine("CUDA Toolkit", "", [&] {
    const Toolkit& toolkit = builder.emplace(arguments.build_settings(), arch).toolkit();
    return fmt::format("{} in {}, by {}", toolkit.version_name(), toolkit.root.string(), toolkit.found_by);
  }));
  if (!builder) {
    return;
  }
  const Toolkit& toolkit = builder->toolkit();
  findings.push_back({"CCCL", true, toolkit.cccl.version.name() + " in " + toolkit.cccl.include.string()});
  findings.push_back(examine("NVRTC", "", [&] {
    builder->stock(standard_workloads().front());
    return toolkit.nvrtc.string();
  }));
  findings.push_back(examine("nvcc", "", [&] {
    const Build build = builder->probe({.user_flags = {"-arch=" + arch.name()}});
    if (!build.succeeded()) {
      throw missing("it cannot compile CUB; it needs a host compiler that it supports, such as g++: {}",
                    first_lines(build.log, 3));
    }
    return toolkit.nvcc.string();
  }));
}

// A process that only holds a context is named, but does not stand in the way of tuning.
std::string examine_neighbours(Bench& bench, Builder& builder) {
  const Neighbours neighbours = bench.look_for_neighbours(builder.harness());
  if (neighbours.is_time_slicing()) {
    throw missing("{}. End it, or choose another GPU with CUDA_VISIBLE_DEVICES.", neighbours.describe());
  }
  return neighbours.listed > 0 ? neighbours.describe() : "no other process was seen on the GPU";
}

ExitStatus run_doctor(const Arguments& arguments) {
  Arch arch{90};
  std::vector<Finding> findings;
  BenchProcess bench(worker_command(measure_worker), {});
  findings.push_back(examine("GPU", ". Tuning needs an NVIDIA GPU and its driver; the other commands do not.", [&] {
    const DeviceInfo device = bench.describe();
    arch = device.arch;
    return fmt::format("{} ({}), {} MiB free, driver for {}", device.card, arch.name(), device.free_bytes >> 20U,
                       device.driver);
  }));
  std::optional<Builder> builder;
  examine_toolkit(arguments, arch, builder, findings);
  if (builder && findings.front().is_found) {
    findings.push_back(examine("Sole use", "", [&] { return examine_neighbours(bench, *builder); }));
  }

  std::vector<Strings> rows;
  nlohmann::json list = nlohmann::json::array();
  for (const auto& [what, is_found, detail] : findings) {
    rows.push_back({what, is_found ? "ok" : "missing", join(split(detail, '\n'), " ")});
    list.push_back({{"what", what}, {"is_found", is_found}, {"detail", detail}});
  }
  std::cout << (arguments.json ? dump({{"findings", list}}, 2) + "\n" : format_table(rows));
  return std::ranges::all_of(findings, &Finding::is_found) ? ExitStatus::done : ExitStatus::missing_environment;
}

} // namespace

Command doctor_command() {
  return {.name = "doctor",
          .summary = "say what was found, what is missing, and how to get it",
          .options = {"--cccl", "--cache", "--json"},
          .run = run_doctor};
}

} // namespace primtune
