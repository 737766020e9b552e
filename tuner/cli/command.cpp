#include "cli/command.hpp"

#include "fleet/device_list.hpp"
#include "measure/bench_process.hpp"
#include "workloads/workload_file.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <charconv>
#include <iostream>

namespace primtune {

std::vector<fs::path> Arguments::results_files() const {
  if (!results.empty() && !db.empty()) {
    throw bad_input("give --db or --results, not both; --results takes databases too");
  }
  return results.empty() ? std::vector{database()} : std::vector<fs::path>(results.begin(), results.end());
}

std::optional<Arch> Arguments::named_arch() const {
  return arch.empty() || lower(trim(arch)) == "native" ? std::nullopt : std::optional(parse_typed_arch(arch));
}

std::optional<Arch> Arguments::chosen_arch() const {
  if (arch.empty() || named_arch()) {
    return named_arch();
  }
  if (!gpus_arch) {
    BenchProcess gpu(measure_command(std::nullopt, parse_one_device(device)), {});
    try {
      gpus_arch = gpu.describe().arch;
    } catch (const Error& error) {
      if (error.status() != ExitStatus::missing_environment) {
        throw;
      }
      throw missing("--arch native needs a GPU: {}. Without one, name the architecture, as in --arch sm_90.",
                    error.what());
    }
  }
  return gpus_arch;
}

double Arguments::regression_limit() const {
  const bool is_percent = max_regression.ends_with('%');
  const std::string_view number =
      std::string_view(max_regression).substr(0, max_regression.size() - (is_percent ? 1 : 0));
  double value = 0;
  const auto [end, error] = std::from_chars(number.begin(), number.end(), value);
  value /= is_percent ? 100 : 1;
  const bool is_share = value >= 0 && value < 1;
  if (error != std::errc() || end != number.end() || !is_share) {
    throw bad_input("--max-regression {} is not a share below 100%; write it like 3% or 0.03",
                    printable(max_regression));
  }
  return value;
}

std::optional<Seconds> Arguments::time_budget() const {
  if (budget.empty()) {
    return std::nullopt;
  }
  const std::map<std::string, double> units{{"s", 1},       {"sec", 1},     {"second", 1}, {"m", 60},
                                            {"min", 60},    {"minute", 60}, {"h", 3600},   {"hr", 3600},
                                            {"hour", 3600}, {"d", 86400},   {"day", 86400}};
  constexpr double longest = 30 * 24 * 3600;
  const std::string text = lower(trim(budget));
  double seconds = 0;
  for (std::string_view rest = text; !rest.empty();) {
    double number = 0;
    const auto [end, error] = std::from_chars(rest.begin(), rest.end(), number, std::chars_format::fixed);
    rest = {end, rest.end()};
    std::string unit = trim(rest.substr(0, rest.find_first_of("0123456789")));
    if (unit.size() > 2 && unit.ends_with('s')) { // a plural, which ms is not
      unit.pop_back();
    }
    if (error != std::errc() || number < 0 || !units.contains(unit)) {
      throw bad_input("--budget {} is not a time in s, m, h or d; write it like 90s, 5m, 1h30m or 2d",
                      printable(budget));
    }
    seconds += number * units.at(unit);
    rest.remove_prefix(std::min(rest.size(), rest.find_first_of("0123456789")));
  }
  const bool is_in_range = seconds >= 1 && seconds <= longest;
  if (!is_in_range) {
    throw bad_input("--budget {} is not between 1 second and 30 days", printable(budget));
  }
  return Seconds(seconds);
}

std::optional<fs::path> Arguments::library(const Platform* platform) const {
  const auto found = libraries.find(platform);
  return found == libraries.end() || found->second.empty() ? std::nullopt : std::optional<fs::path>(found->second);
}

std::vector<const OptIn*> Arguments::chosen_opt_ins() const {
  std::vector<const OptIn*> chosen = opt_ins();
  std::erase_if(chosen, [&](const OptIn* opt_in) { return !opted.contains(opt_in) || !opted.at(opt_in); });
  return chosen;
}

BuildSettings Arguments::build_settings(Arch target) const {
  return {worker_command(compile_worker), library(target.platform),
          cache.empty() ? default_cache_directory() : fs::path(cache), jobs > 0 ? jobs : default_jobs()};
}

Family Arguments::family(std::optional<Arch> of) const {
  const Platform* platform = of.value_or(Arch{}).platform;
  return platform->generations.size() == 1
             ? Family{platform}
             : family_of(platform, platform->compilers->library_version(library(platform)).series());
}

std::vector<Workload> Arguments::suite(Family of) const {
  const WorkloadFile file = read_workload_file(workloads.empty() ? "standard" : workloads, of);
  if (file.skipped != 0) {
    std::cerr << fmt::format("{} has {} entries under \"skipped\", which are not tuned\n", workloads, file.skipped);
  }
  return file.workloads;
}

std::vector<Workload> Arguments::shown(const Strings& patterns, const std::set<std::string>& recorded) const {
  return select_workloads(patterns, workloads.empty() ? recorded_workloads(recorded) : suite(family(chosen_arch())));
}

std::vector<Task> Arguments::tasks(Family of) const {
  return make_tasks(
      select_workloads(only, suite(of), workloads.empty() ? extended_workloads(of) : std::vector<Workload>{}), set);
}

void Arguments::add_opt_ins(std::vector<Task>& to) const {
  for (const OptIn* opt_in : chosen_opt_ins()) {
    if (const Platform* own = opt_in->oldest.platform; !to.empty() && to.front().workload.family.platform != own) {
      throw bad_input("--{0} is for {1}'s GPUs: there are no {0} kernels for {2}'s", opt_in->name, own->vendor,
                      to.front().workload.family.platform->vendor);
    }
    add_opted_in(to, opt_in);
    if (!to.empty() && std::ranges::none_of(to, [&](const Task& task) { return task.workload.opt_in == opt_in; })) {
      std::cerr << fmt::format("warning: --{0} adds nothing, since none of these workloads has {0} kernels\n",
                               opt_in->name);
    }
  }
}

const std::vector<Command>& all_commands() {
  static const std::vector<Command> commands{
      tune_command(),    list_command(),   compile_command(),  generate_command(), verify_command(),
      flags_command(),   show_command(),   report_command(),   export_command(),   import_command(),
      inspect_command(), record_command(), optimize_command(), doctor_command(),   completion_command()};
  return commands;
}

// The link stays good even if the program's file is replaced while it runs.
Strings worker_command(std::string_view role) { return {fmt::format("/proc/{}/exe", getpid()), std::string(role)}; }

Strings measure_command(std::optional<Arch> arch, int ordinal) {
  Strings command = worker_command(measure_worker);
  command.push_back(std::to_string(ordinal));
  if (arch) {
    command.push_back(arch->name());
  }
  return command;
}

bool is_left_for_its_file(const Workload& workload, std::string_view verb) {
  if (workload.is_own()) {
    std::cerr << fmt::format("{} is a program's own row, and is left out; `primtune optimize` measures it\n",
                             workload.name());
  } else if (!workload.custom->digest.empty()) {
    std::cerr << fmt::format(
        "{} was tuned from a workload file, and is left out; to {} it, name that file with --workloads\n",
        workload.name(), verb);
  }
  return !workload.custom->digest.empty();
}

int terminal_columns() {
  if (isatty(STDERR_FILENO) == 0 || environment_variable("TERM") == "dumb") {
    return 0;
  }
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

} // namespace primtune
