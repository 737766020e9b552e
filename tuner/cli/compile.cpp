#include "base/table.hpp"
#include "cli/command.hpp"
#include "measure/bench_process.hpp"
#include "tune/precompile.hpp"
#include "tune/valid_policies.hpp"
#include "workloads/user_types.hpp"

#include <iostream>

namespace primtune {
namespace {

Arch target_arch(const Arguments& arguments) {
  if (const auto arch = arguments.chosen_arch()) {
    return *arch;
  }
  try {
    return BenchProcess(worker_command(measure_worker), {}).describe().arch;
  } catch (const Error& error) {
    throw bad_input("give --arch, such as --arch sm_90; there is no GPU to take it from ({})", error.what());
  }
}

std::string status_of(const Build& build) {
  if (!build.succeeded()) {
    return name_of(build.outcome);
  }
  return build.was_cached ? "cached" : "compiled";
}

struct Listing {
  std::vector<Strings> rows;
  nlohmann::json variants = nlohmann::json::array();
  bool has_errors = false;

  void add(const Workload& workload, const Variant& variant, bool is_stock) {
    const Build& build = variant.build;
    const auto number = [&](int value) { return build.succeeded() ? std::to_string(value) : ""; };
    const Row row = Row::of(variant.candidate);
    rows.push_back({workload.name(), brief_row(workload, row), number(build.resources.registers),
                    number(build.resources.shared_bytes), number(build.resources.spill_bytes),
                    status_of(build) + (is_stock ? " (stock)" : "") +
                        (build.succeeded() ? "" : ": " + first_lines(build.log, 1))});
    variants.push_back({{"workload", workload.name()},
                        {"policy", format_row(workload, row)},
                        {"is_stock", is_stock},
                        {"status", status_of(build)},
                        {"detail", build.log},
                        {"registers", build.resources.registers},
                        {"shared_bytes", build.resources.shared_bytes},
                        {"spill_bytes", build.resources.spill_bytes}});
    has_errors = has_errors || (!build.succeeded() && build.outcome != Outcome::pruned);
  }
};

ExitStatus run_compile(const Arguments& arguments) {
  const Arch arch = target_arch(arguments);
  std::vector<Task> tasks = arguments.tasks(arguments.family(arch));
  arguments.add_opt_ins(tasks);
  Builder builder(arguments.build_settings(arch), arch);
  complete_user_types(builder, tasks);
  require_valid_policies(tasks, builder);
  Progress progress(std::cerr, terminal_columns());
  const Strings& resources = arch.platform->resource_names;
  Listing listing{{{"workload", "policy", resources.at(0), resources.at(1), "spills", "status"}}};
  for (const CompiledWorkload& compiled :
       precompile(builder, tasks, static_cast<std::size_t>(arguments.limit), progress)) {
    listing.add(compiled.workload, compiled.stock, true);
    for (const Variant& variant : compiled.variants) {
      listing.add(compiled.workload, variant, false);
    }
  }
  std::cout << (arguments.json ? dump({{"variants", listing.variants}}, 2) + "\n" : format_table(listing.rows));
  return listing.has_errors ? ExitStatus::failed : ExitStatus::done;
}

} // namespace

Command compile_command() {
  return {.name = "compile",
          .summary = "compile variants into the cache, with no GPU, and report their resources",
          .options = {"--arch", "--workloads", "--only", "--set", opt_in_options, "--limit", library_options, "--cache",
                      "--jobs", "--json"},
          .run = run_compile};
}

} // namespace primtune
