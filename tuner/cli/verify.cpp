#include "pipeline/verify.hpp"

#include "cli/command.hpp"
#include "codegen/manifest.hpp"
#include "codegen/panel.hpp"
#include "gpu/bench_process.hpp"
#include "model/json.hpp"
#include "pipeline/build_probe.hpp"
#include "pipeline/device_list.hpp"
#include "pipeline/gpu_access.hpp"
#include "pipeline/results_files.hpp"
#include "pipeline/user_types.hpp"
#include "primitives/registry.hpp"
#include "report/table.hpp"

#include <algorithm>
#include <iostream>

namespace primtune {
namespace {

// Without --out, the headers that the user's own flags name are the ones to verify.
fs::path verified_directory(const Arguments& arguments) {
  if (!arguments.out.empty()) {
    return arguments.header_directory();
  }
  for (const std::string& directory : include_directories(arguments.operands)) {
    if (std::error_code ignored; fs::exists(fs::path(directory) / manifest_name, ignored)) {
      return directory;
    }
  }
  return arguments.header_directory();
}

// The results that are named say what the headers should hold. With none named, the headers' own manifest does.
Choices expected_choices(const Arguments& arguments, const fs::path& directory) {
  Choices choices = read_manifest(directory).choices;
  if (choices.empty()) {
    throw bad_input("{} holds no tunings; run `primtune generate`, or name their directory with --out",
                    directory.string());
  }
  if (!arguments.db.empty() || !arguments.results.empty() || !arguments.card.empty()) {
    choices = choices_from(of_card(read_decisions(arguments.results_files()), arguments.card));
  }
  Strings known;
  for (const auto& [slot, choice] : choices) {
    known.push_back(slot.workload);
  }
  const std::vector<Workload> selected = select_workloads(arguments.only, recorded_workloads(known));
  const std::optional<Arch> arch = arguments.chosen_arch();
  std::erase_if(choices, [&](const auto& entry) { return arch && entry.first.arch != *arch; });
  // The others stay, as stock, because they still tell which versions of CCCL were measured.
  for (auto& [slot, choice] : choices) {
    if (!holds(selected, slot.workload)) {
      choice.policy.reset();
    }
  }
  const Choices rows = rows_among(choices);
  if (rows.empty()) {
    throw bad_input("there is no row to verify in this selection");
  }
  for (const Workload& workload : arguments.only.empty() ? std::vector<Workload>{} : selected) {
    if (std::ranges::none_of(rows,
                             [&](const auto& row) { return row.first.workload == canonical_name(workload.name); })) {
      std::cerr << fmt::format("{} has no row, so there is nothing of it to verify\n", workload.name);
    }
  }
  return choices;
}

// A row that was tuned from a workload file is verified with that file's types, cells and data, or not at all.
Choices with_workload_file(const Arguments& arguments, Builder& builder, Choices choices) {
  std::vector<Workload> defined =
      arguments.workloads.empty() ? std::vector<Workload>{} : arguments.suite(builder.family());
  std::vector<Workload*> pointers;
  std::ranges::transform(defined, std::back_inserter(pointers), [](Workload& workload) { return &workload; });
  complete_user_types(builder, pointers);
  std::map<std::string, bool> is_left;
  for (auto& [slot, choice] : choices) {
    const auto own = std::ranges::find(defined, plain_name(slot.workload),
                                       [](const Workload& each) { return canonical_name(each.name); });
    if (own != defined.end()) {
      choice.workload = choice.workload.is_native() ? native_counterpart(*own).value_or(choice.workload) : *own;
    } else if (choice.policy && !is_left.contains(slot.workload)) {
      is_left[slot.workload] = !arguments.workloads.empty() || is_left_for_its_file(choice.workload, "verify");
    }
    if (own == defined.end() && choice.policy && is_left.at(slot.workload)) {
      choice.policy.reset();
    }
  }
  return choices;
}

std::optional<DeviceInfo> find_gpu(const Arguments& arguments, Bench& bench, Progress& progress) {
  if (arguments.no_gpu) {
    return std::nullopt;
  }
  try {
    return bench.describe();
  } catch (const Error& error) {
    // A GPU that was asked for by number is not optional.
    if (error.status() != ExitStatus::missing_environment || !arguments.device.empty()) {
      throw;
    }
    progress.note(fmt::format("{}; checking selection only", error.what()));
    return std::nullopt;
  }
}

void print(const std::vector<RowReport>& reports, const Strings& build_problems, bool as_json) {
  std::vector<Strings> rows{{"workload", "form", "arch", "selected", "score", "worst cell", "result"}};
  nlohmann::json list = nlohmann::json::array();
  for (const auto& [slot, row, is_selected, comparison, problem, workgroup] : reports) {
    const std::string bound = workgroup == 0 ? "" : fmt::format(", workgroup {}", workgroup);
    rows.push_back(
        {slot.workload, slot.form, slot.arch.name(), is_selected ? "yes" + bound : "no",
         comparison ? fmt::format("{:.3f}x", comparison->score) : "-",
         comparison ? fmt::format("{:.2f}x {}", comparison->worst_cell().speedup, comparison->worst_cell().cell.name())
                    : "-",
         problem.empty() ? "ok" : problem});
    list.push_back({{"workload", slot.workload},
                    {"form", slot.form},
                    {"arch", slot.arch.name()},
                    {"policy", row.policy_text()},
                    {"is_selected", is_selected},
                    {"score", comparison ? nlohmann::json(comparison->score) : nullptr},
                    {"problem", problem}});
    if (workgroup != 0) {
      list.back()["workgroup"] = workgroup;
    }
  }
  std::cout << (as_json ? dump({{"build_problems", build_problems}, {"rows", list}}, 2) + "\n" : format_table(rows))
            << std::flush;
}

ExitStatus run_verify(const Arguments& arguments) {
  const int ordinal = parse_one_device(arguments.device);
  if (arguments.no_gpu && !arguments.device.empty()) {
    throw bad_input("give --device or --no-gpu, not both");
  }
  const VerifySettings settings{verified_directory(arguments), arguments.operands, arguments.regression_limit(),
                                arguments.native};
  std::map<Arch, Choices> by_arch;
  for (const auto& [slot, choice] : expected_choices(arguments, settings.header_directory)) {
    by_arch[slot.arch].emplace(slot, choice);
  }
  Progress progress(std::cerr, 0);
  // Left to itself the worker takes NVIDIA's GPU first.
  const bool is_all_amd = !by_arch.empty() && std::ranges::all_of(by_arch, [](const auto& entry) {
    return entry.first.vendor == Vendor::amd;
  });
  BenchProcess bench(measure_command(is_all_amd ? by_arch.begin()->first : arguments.chosen_arch(), ordinal),
                     Seconds(arguments.time_limit));
  const std::optional<DeviceInfo> device = find_gpu(arguments, bench, progress);

  std::vector<RowReport> reports;
  Strings build_problems;
  for (const auto& [arch, stored] : by_arch) {
    if (device && device->arch != arch) {
      progress.note(fmt::format(
          "the GPU is {}, so the {} rows are checked for selection only{}", device->arch.name(), arch.name(),
          arch.vendor == Vendor::nvidia && device->arch.vendor == arch.vendor && device->arch > arch
              ? ". If it runs code built for them it inherits them, unmeasured."
              : ""));
    }
    Builder builder(arguments.build_settings(), arch);
    const Choices choices = with_workload_file(arguments, builder, stored);
    Verification verification;
    if (device && device->arch == arch) {
      GuardedBench guarded = guard_bench(bench, builder, progress, Seconds(arguments.time_limit));
      const VerifyingGpu gpu{guarded, guarded.describe()};
      verification = verify_rows(builder, choices, settings, &gpu, progress);
    } else {
      verification = verify_rows(builder, choices, settings, nullptr, progress);
    }
    std::ranges::move(verification.rows, std::back_inserter(reports));
    if (!verification.build_problem.empty()) {
      build_problems.push_back(verification.build_problem);
    }
  }
  if (reports.empty() && build_problems.empty()) {
    throw bad_input("there is no row to verify in this selection");
  }
  print(reports, build_problems, arguments.json);
  for (const std::string& problem : build_problems) {
    progress.note("primtune: " + problem);
  }
  const auto passed = static_cast<std::size_t>(std::ranges::count(reports, "", &RowReport::problem));
  progress.note(fmt::format("{} of {} rows passed", passed, reports.size()));
  return passed == reports.size() && build_problems.empty() ? ExitStatus::done : ExitStatus::failed;
}

} // namespace

Command verify_command() {
  return {.name = "verify",
          .summary = "build a real consumer, prove that it takes each row, and with a GPU check and time them",
          .options = {"--out", "--db", "--results", "--card", "--workloads", "--only", "--arch", "--cccl", "--rocprim",
                      "--native", "--no-gpu", "--device", "--max-regression", "--cache", "--jobs", "--time-limit",
                      "--json"},
          .operands_name = "NVCC_FLAGS",
          .operands_help = "after --, the flags of your own build, with its architecture",
          .run = run_verify};
}

} // namespace primtune
