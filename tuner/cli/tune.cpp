#include "tune/tune.hpp"
#include "cli/steps.hpp"
#include "codegen/output.hpp"
#include "db/results_files.hpp"
#include "fleet/fleet.hpp"
#include "fleet/shards.hpp"
#include "measure/gpu_access.hpp"
#include "report/cards.hpp"
#include "report/winners.hpp"
#include "tune/valid_policies.hpp"
#include "workloads/user_types.hpp"

#include <iostream>

namespace primtune {
namespace {

SearchSettings search_settings(const Arguments& arguments) {
  const std::string kind = lower(arguments.search);
  if (kind != "adaptive" && kind != "grid") {
    throw bad_input("unknown search '{}'{} It is adaptive or grid.", printable(kind),
                    did_you_mean(kind, {"adaptive", "grid"}));
  }
  const SearchKind searched = kind == "grid" ? SearchKind::grid : SearchKind::adaptive;
  return {arguments.confirm_only ? SearchKind::none : searched, arguments.seed, arguments.regression_limit(),
          arguments.time_budget()};
}

// Results do not hold a workload file's `forms`, but they show which forms a run could have decided and did not.
void keep_to_decided_forms(Workload& workload, const Decisions& decisions) {
  std::set<std::string> offered;
  Custom narrowed = *workload.custom;
  for (const auto& [provenance, decision] : decisions) {
    if (decision.workload == workload.name() && provenance.family() == workload.family) {
      narrowed.forms.push_back(decision.form);
      for (const Form& form : workload.forms(provenance.library.series())) {
        offered.insert(provenance.had_driver() ? form.name : decision.form);
      }
    }
  }
  if (std::ranges::any_of(offered,
                          [&](const std::string& form) { return std::ranges::count(narrowed.forms, form) == 0; })) {
    workload.custom = std::make_shared<const Custom>(std::move(narrowed));
  }
}

// Confirming is for the workloads that have been tuned, whether or not they are standard.
std::vector<Task> chosen_tasks(const Arguments& arguments, Family family) {
  if (!arguments.confirm_only || !arguments.workloads.empty()) {
    return arguments.tasks(family);
  }
  std::vector<Workload> tuned;
  const Decisions decisions = read_decisions({arguments.database()});
  for (const auto& [provenance, decision] : decisions) {
    if (provenance.family() == family) {
      const auto known = std::ranges::find(tuned, decision.workload, &Workload::name);
      (known == tuned.end() ? tuned.emplace_back() : *known) = workload_of(provenance, decision);
    }
  }
  if (tuned.empty()) {
    throw bad_input("{} has no rows to confirm; `primtune import` some first", arguments.database().string());
  }
  tuned = select_workloads(arguments.only, tuned);
  std::erase_if(tuned, [](const Workload& workload) { return is_left_for_its_file(workload, "confirm"); });
  if (tuned.empty()) {
    throw bad_input("there is nothing to confirm without --workloads");
  }
  std::ranges::for_each(tuned, [&](Workload& workload) { keep_to_decided_forms(workload, decisions); });
  return make_tasks(tuned, arguments.set);
}

std::vector<Task> checked_tasks(const Arguments& arguments, Family family) {
  std::vector<Task> tasks = chosen_tasks(arguments, family);
  check_search_size(tasks, search_settings(arguments));
  if (!arguments.confirm_only) {
    require_valid_policies(tasks);
  }
  return tasks;
}

// The axes depend on the library, and so on the GPU's platform. Even so, bad input is named ahead of a missing GPU.
std::pair<DeviceInfo, std::vector<Task>> find_gpu_and_tasks(const Arguments& arguments, Bench& worker) {
  const std::optional<Arch> arch = arguments.named_arch();
  DeviceInfo device;
  try {
    device = require_gpu(worker, arch);
  } catch (const Error&) {
    checked_tasks(arguments, arguments.family(arch));
    if (arch && arch->platform->compilers->require_target != nullptr) {
      arch->platform->compilers->require_target(*arch);
    }
    throw;
  }
  return {device, checked_tasks(arguments, arguments.family(device.arch))};
}

// An opt-in's rows that were not asked for, and are only there to be confirmed, are left as they are.
void require_support(const OptIn* opt_in, const Arguments& arguments, const Builder& builder,
                     std::vector<Task>& tasks) {
  const auto is_its = [&](const Task& task) { return task.workload.opt_in == opt_in; };
  const bool is_too_old = builder.arch() < opt_in->oldest;
  if ((builder.has_driver() && !is_too_old) || std::ranges::none_of(tasks, is_its)) {
    return;
  }
  const std::string lack = is_too_old ? fmt::format("{} kernels need {} or later, and the GPU is {}", opt_in->name,
                                                    opt_in->oldest.name(), builder.arch().name())
                                      : fmt::format("size classes are confirmed on {0}'s build, and there is no {0}",
                                                    builder.platform().driver);
  if (std::ranges::count(arguments.chosen_opt_ins(), opt_in) != 0 || !arguments.confirm_only) {
    throw missing("{}. The library's policies can be tuned, without --{}.", lack, opt_in->name);
  }
  std::cerr << fmt::format("warning: {}, so the {} rows are left as they are\n", lack, opt_in->name);
  std::erase_if(tasks, is_its);
}

bool measure(const Arguments& arguments, std::vector<Workload>& workloads, Provenance& provenance) {
  const SearchSettings search = search_settings(arguments);
  const std::optional<Shard> shard = parse_shard(arguments.shard);
  Fleet fleet(parse_device_list(arguments.device), measure_command, arguments.named_arch(),
              Seconds(arguments.time_limit));
  // Read now, so that a damaged directory is found before the work and not after it.
  read_output_manifest(arguments.header_directory(), arguments.prune);

  auto [device, tasks] = find_gpu_and_tasks(arguments, fleet.first());
  fleet.start_others(device);
  Builder builder(arguments.build_settings(device.arch), device.arch);
  complete_user_types(builder, tasks); // first, since their sizes say which workloads are related
  if (!arguments.confirm_only) {
    require_valid_policies(tasks, builder);
  }
  if (shard) {
    std::cerr << keep_shard(tasks, *shard, search.kind) << '\n';
  }
  arguments.add_opt_ins(tasks); // after the cut, so that each is in the shard of its plain workload
  for (const OptIn* opt_in : opt_ins()) {
    require_support(opt_in, arguments, builder, tasks);
  }
  std::ranges::transform(tasks, std::back_inserter(workloads), &Task::workload);
  Store store(arguments.database(), Store::Mode::create);
  Progress progress(std::cerr, terminal_columns());
  if (const std::optional<std::string> warning = store.warning()) {
    progress.note(*warning);
  }
  GuardedBench bench = fleet.guard_first(builder, progress);
  device = bench.describe(); // again, for a copy rate that no other process disturbed
  provenance = builder.provenance(device);
  Session session{builder, bench,      store,  progress,
                  device,  provenance, search, decisions_for(provenance, read_decisions({arguments.database()}))};

  progress.note(fmt::format("tuning on {} ({}) with {} {} and {}, {} compile jobs", printable(device.card),
                            device.arch.name(), device.arch.library_name(), provenance.library.name(),
                            provenance.compiler, builder.jobs()));
  return fleet.tune(session, tasks);
}

bool measure_until_stopped(const Arguments& arguments, std::vector<Workload>& workloads, Provenance& provenance) {
  try {
    return measure(arguments, workloads, provenance);
  } catch (const Error& error) {
    if (error.status() != ExitStatus::interrupted) {
      throw;
    }
    throw Error(error.status(), fmt::format("interrupted. What was measured is in {}; the same command resumes, and "
                                            "`primtune generate` writes the rows so far.",
                                            arguments.database().string()));
  }
}

// The commands that put the rows to use, or none if there are no rows.
std::string next_steps(const Arguments& arguments, const Selections& shown) {
  const auto has_row = [](const auto& entry) { return !entry.second.row.empty(); };
  if (std::ranges::none_of(shown, has_row)) {
    return "";
  }
  const Arch arch = shown.begin()->first.arch;
  std::set<std::string> macros;
  for (const auto& entry : shown) {
    if (const OptIn* opt_in = entry.second.call.workload.opt_in; opt_in != nullptr && has_row(entry)) {
      macros.insert(" -D" + opt_in->macro);
    }
  }
  const std::string flags = fmt::format("{}{}{} -I {}{}", arch.platform->more_flags, arch.platform->arch_flag,
                                        arch.name(), shell_word(arguments.header_directory()), fmt::join(macros, ""));
  return fmt::format(
      "\nTo use the results, add these flags to your build, ahead of its other include directories:\n    {0}\n"
      "To check that a build takes them:\n    primtune verify -- {0}\n",
      flags);
}

// A few workloads' policies fit on the screen with the summary.
std::string outcome_text(const Arguments& arguments, const Selections& shown, const SetupsAtHand& at_hand) {
  constexpr std::size_t most_lines_in_a_table = 20;
  const std::string table =
      shown.size() <= most_lines_in_a_table
          ? winners_table(shown, at_hand)
          : fmt::format("For each workload's policy, or why it keeps stock:\n    primtune show{}\n",
                        arguments.db.empty() ? "" : " --db " + shell_word(arguments.db));
  return shown.empty() ? "" : gains_summary(shown) + "\n" + table + next_steps(arguments, shown);
}

ExitStatus run_tune(const Arguments& arguments) {
  if (arguments.dry_run) {
    search_settings(arguments);
    check_without_gpu(arguments, [&](Family family) { return checked_tasks(arguments, family); });
    std::cerr << "the options are valid, as far as can be told without a GPU and a compiler\n";
    return ExitStatus::done;
  }
  const Clock::time_point started = Clock::now();
  std::vector<Workload> workloads;
  Provenance provenance;
  const bool all_tuned = measure_until_stopped(arguments, workloads, provenance);

  const Decisions decisions = read_decisions({arguments.database()});
  const Selections all = select_rows(decisions);
  Selections shown = all;
  std::erase_if(shown, [&](const auto& entry) {
    const RowKey& key = entry.first;
    return key.arch != provenance.arch || key.series != provenance.library.series() ||
           !holds(workloads, entry.second.call.workload);
  });
  const ToolsAtHand tools{provenance.compiler, provenance.library, provenance.library_hash};
  const SetupsAtHand at_hand{{provenance.arch.platform, tools}};
  std::cout << (arguments.json ? winners_json(shown, at_hand) : outcome_text(arguments, shown, at_hand)) << std::flush;
  update_headers(arguments, decisions);
  std::cerr << card_notes(shown, all);
  std::cerr << "done in " << format_duration(Clock::now() - started) << '\n';
  return all_tuned ? ExitStatus::done : ExitStatus::failed;
}

} // namespace

Command tune_command() {
  return {.name = "tune",
          .summary = "search and confirm policies on this GPU, store the results, and write the headers",
          .options = {"--arch",   "--db",           "--out",        "--workloads", "--only",           "--set",
                      "--search", "--confirm-only", "--budget",     "--seed",      "--max-regression", library_options,
                      "--cache",  "--jobs",         "--time-limit", "--prune",     "--json",           "--device",
                      "--shard",  opt_in_options,   "--dry-run"},
          .run = run_tune};
}

} // namespace primtune
