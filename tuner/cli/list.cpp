#include "cli/command.hpp"
#include "model/json.hpp"
#include "pipeline/session.hpp"
#include "report/table.hpp"

#include <iostream>

namespace primtune {
namespace {

Strings value_names(const Axis& axis) {
  Strings names;
  for (const int value : axis.values) {
    names.push_back(axis.format(value));
  }
  return names;
}

void print_json(const std::vector<Task>& tasks) {
  nlohmann::json workloads = nlohmann::json::array();
  for (const auto& [workload, space] : tasks) {
    nlohmann::json axes;
    for (const Axis& axis : space.axes) {
      axes[axis.name] = axis.is_numeric() ? nlohmann::json(axis.values) : nlohmann::json(value_names(axis));
    }
    workloads.push_back({{"name", workload.name},
                         {"builds", static_cast<std::uint64_t>(space.size_without(Axis::Role::runtime))},
                         {"policies", static_cast<std::uint64_t>(space.size())},
                         {"axes", axes}});
  }
  std::cout << dump({{"workloads", workloads}}) << '\n';
}

void print_axes(const Space& space) {
  constexpr std::size_t most_listed = 8;
  std::vector<Strings> rows{{"axis", "values"}};
  for (const Axis& axis : space.axes) {
    rows.push_back({axis.name, axis.values.size() <= most_listed
                                   ? join(value_names(axis), ",")
                                   : fmt::format("{}..{} ({} values)", axis.values.front(), axis.values.back(),
                                                 axis.values.size())});
  }
  std::cout << '\n' << format_table(rows);
}

ExitStatus run_list(const Arguments& arguments) {
  std::vector<Task> tasks = arguments.tasks(arguments.family(arguments.chosen_arch()));
  arguments.add_native(tasks);
  if (arguments.json) {
    print_json(tasks);
    return ExitStatus::done;
  }
  std::vector<Strings> rows{{"workload", "builds", "policies"}};
  for (const auto& [workload, space] : tasks) {
    rows.push_back({workload.name, fmt::format("{:.0f}", space.size_without(Axis::Role::runtime)),
                    fmt::format("{:.0f}", space.size())});
  }
  std::cout << format_table(rows);
  if (tasks.size() == 1) {
    print_axes(tasks.front().space);
  }
  return ExitStatus::done;
}

} // namespace

Command list_command() {
  return {.name = "list",
          .summary = "list the workloads selected, with the size of each search space",
          .options = {"--workloads", "--only", "--set", "--native", "--arch", "--rocprim", "--json"},
          .run = run_list};
}

} // namespace primtune
