#include "verify/verify.hpp"
#include "base/table.hpp"
#include "cli/command.hpp"
#include "codegen/manifest.hpp"
#include "db/results_files.hpp"
#include "fleet/device_list.hpp"
#include "measure/bench_process.hpp"
#include "measure/gpu_access.hpp"
#include "select/selection.hpp"
#include "verify/build_probe.hpp"
#include "workloads/user_types.hpp"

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
  std::set<std::string> known;
  for (const auto& [key, choice] : choices) {
    known.insert(key.workload);
  }
  const std::vector<Workload> selected = select_workloads(arguments.only, recorded_workloads(known));
  const std::optional<Arch> arch = arguments.chosen_arch();
  std::erase_if(choices, [&](const auto& entry) { return arch && entry.first.arch != *arch; });
  // The others stay, as stock, because they still tell which versions of the library were measured.
  for (auto& [key, choice] : choices) {
    if (!holds(selected, choice.call.workload)) {
      choice.row = {};
    }
  }
  const Choices rows = rows_among(choices);
  if (rows.empty()) {
    throw bad_input("there is no row to verify in this selection");
  }
  for (const Workload& workload : arguments.only.empty() ? std::vector<Workload>{} : selected) {
    if (std::ranges::none_of(rows, [&](const auto& row) { return row.first.workload == workload.row_name(); })) {
      std::cerr << fmt::format("{} has no row, so there is nothing of it to verify\n", workload.name());
    }
  }
  return choices;
}

// A row that was tuned from a workload file is verified with that file's types, cells and data, or not at all.
Choices with_workload_file(const Arguments& arguments, Builder& builder, Choices choices) {
  std::vector<Workload> defined =
      arguments.workloads.empty() ? std::vector<Workload>{} : arguments.suite(builder.family());
  const std::vector<Workload*> pointers = mapped(defined, [](Workload& workload) { return &workload; });
  complete_user_types(builder, pointers);
  std::map<std::string, bool> is_left;
  for (auto& [key, choice] : choices) {
    Workload& workload = choice.call.workload;
    const auto own = std::ranges::find(defined, workload.plain().row_name(), &Workload::row_name);
    if (own != defined.end()) {
      workload = opted_in(*own, workload.opt_in).value_or(workload);
    } else if (!choice.row.empty() && !is_left.contains(key.workload)) {
      is_left[key.workload] = !arguments.workloads.empty() || is_left_for_its_file(workload, "verify");
    }
    if (own == defined.end() && !choice.row.empty() && is_left.at(key.workload)) {
      choice.row = {};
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
  for (const auto& [key, row, is_selected, comparison, problem, workgroup] : reports) {
    const std::string bound = workgroup == 0 ? "" : fmt::format(", workgroup {}", workgroup);
    rows.push_back(
        {key.workload, key.form, key.arch.name(), is_selected ? "yes" + bound : "no",
         comparison ? fmt::format("{:.3f}x", comparison->score) : "-",
         comparison ? fmt::format("{:.2f}x {}", comparison->worst_cell().speedup, comparison->worst_cell().cell.name())
                    : "-",
         problem.empty() ? "ok" : problem});
    list.push_back({{"workload", key.workload},
                    {"form", key.form},
                    {"arch", key.arch.name()},
                    {"policy", row.row_text()},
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
  const std::vector<const OptIn*> opted = arguments.chosen_opt_ins();
  const VerifySettings settings{verified_directory(arguments), arguments.operands, arguments.regression_limit(),
                                opted.empty() ? nullptr : opted.front()};
  std::map<Arch, Choices> by_arch;
  for (const auto& [key, choice] : expected_choices(arguments, settings.header_directory)) {
    by_arch[key.arch].emplace(key, choice);
  }
  Progress progress(std::cerr, 0);
  // Left to itself the worker takes the default platform's GPU first.
  const bool is_all_elsewhere =
      std::ranges::none_of(by_arch, [](const auto& entry) { return entry.first.platform == default_platform(); });
  BenchProcess bench(measure_command(is_all_elsewhere ? by_arch.begin()->first : arguments.chosen_arch(), ordinal),
                     Seconds(arguments.time_limit));
  const std::optional<DeviceInfo> device = find_gpu(arguments, bench, progress);

  std::vector<RowReport> reports;
  Strings build_problems;
  for (const auto& [arch, stored] : by_arch) {
    if (device && device->arch != arch) {
      progress.note(fmt::format(
          "the GPU is {}, so the {} rows are checked for selection only{}", device->arch.name(), arch.name(),
          arch.platform->runs_older_code && device->arch.platform == arch.platform && device->arch > arch
              ? ". If it runs code built for them it inherits them, unmeasured."
              : ""));
    }
    Builder builder(arguments.build_settings(arch), arch);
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
          .options = {"--out", "--db", "--results", "--card", "--workloads", "--only", "--arch", library_options,
                      opt_in_options, "--no-gpu", "--device", "--max-regression", "--cache", "--jobs", "--time-limit",
                      "--json"},
          .operands_name = "COMPILER_FLAGS",
          .operands_help = "after --, the flags of your own build, with its architecture",
          .run = run_verify};
}

} // namespace primtune
