#include "base/table.hpp"
#include "cli/command.hpp"
#include "model/json.hpp"
#include "tune/valid_policies.hpp"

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

// The sizes, lengths and data that a workload file gave, as they were understood.
nlohmann::json inputs_of(const Workload& workload) {
  const Custom& custom = *workload.custom;
  nlohmann::json inputs = nlohmann::json::object();
  for (const Cell& size : custom.cells.sizes) {
    inputs["sizes"].push_back({{"items", size.items}, {"weight", size.weight}});
  }
  for (const Cell& shape : custom.cells.shapes) {
    if (const InputKind& kind = workload.operation->inputs; shape.runs != runs_from_file) {
      inputs[kind.key].emplace_back(kind.notation->listed(shape))["weight"] = shape.weight;
    }
  }
  for (const auto& [key, file] : {std::pair("keys", custom.keys), std::pair("values", custom.values)}) {
    if (!file.path.empty()) {
      inputs[key]["file"] = file.path;
    }
    // A user's types have no size until they are compiled.
    if (file.items != 0) {
      inputs[key].update({{"format", file.offset == 0 ? "raw" : "npy"}, {"items", file.items}});
    }
  }
  return inputs;
}

std::string describe_input(const nlohmann::json& input) {
  if (input.is_object()) {
    const std::string file = input.at("file");
    return input.contains("items") ? fmt::format("{} items, {}, in {}", dump(input.at("items")),
                                                 input.at("format").get<std::string>(), file)
                                   : file + ", which is read once the types are compiled";
  }
  Strings entries;
  for (const nlohmann::json& entry : input) {
    const nlohmann::json& value = entry.front(); // its key sorts before the weight's
    entries.push_back((value.is_string() ? value.get<std::string>() : dump(value)) +
                      (entry.at("weight") == 1 ? "" : fmt::format(" (weight {})", dump(entry.at("weight")))));
  }
  return join(entries, ", ");
}

void print_inputs(const std::vector<Task>& tasks) {
  std::vector<Strings> rows{{"workload", "input", "read as"}};
  for (const Task& task : tasks) {
    const nlohmann::json inputs = inputs_of(task.workload);
    for (const std::string& key : Strings{"sizes", task.workload.operation->inputs.key, "keys", "values"}) {
      if (inputs.contains(key)) {
        rows.push_back({task.workload.name(), key, describe_input(inputs.at(key))});
      }
    }
  }
  if (rows.size() > 1) {
    std::cout << '\n' << format_table(rows);
  }
}

// Those of any implementation but the first have its name in front.
std::vector<Axis> axes_of(const Task& task) {
  std::vector<Axis> axes;
  for (const SearchSpace& each : task.spaces) {
    for (const Axis& axis : each.space.axes) {
      axes.emplace_back(axis).name.insert(
          0, &each == &task.spaces.front() ? "" : each.implementation->description().name + " ");
    }
  }
  return axes;
}

void print_json(const std::vector<Task>& tasks) {
  nlohmann::json workloads = nlohmann::json::array();
  for (const Task& task : tasks) {
    nlohmann::json axes;
    for (const Axis& axis : axes_of(task)) {
      axes[axis.name] = axis.is_numeric() ? nlohmann::json(axis.values) : nlohmann::json(value_names(axis));
    }
    workloads.push_back({{"name", task.workload.name()},
                         {"builds", static_cast<std::uint64_t>(task.builds())},
                         {"policies", static_cast<std::uint64_t>(task.total(&Space::size))},
                         {"axes", axes}});
    workloads.back().update(inputs_of(task.workload));
  }
  std::cout << dump({{"workloads", workloads}}) << '\n';
}

void print_axes(const Task& task) {
  constexpr std::size_t most_listed = 8;
  std::vector<Strings> rows{{"axis", "values"}};
  for (const Axis& axis : axes_of(task)) {
    rows.push_back({axis.name, axis.values.size() <= most_listed
                                   ? join(value_names(axis), ",")
                                   : fmt::format("{}..{} ({} values)", axis.values.front(), axis.values.back(),
                                                 axis.values.size())});
  }
  std::cout << '\n' << format_table(rows);
}

ExitStatus run_list(const Arguments& arguments) {
  std::vector<Task> tasks = arguments.tasks(arguments.family(arguments.chosen_arch()));
  require_valid_policies(tasks);
  arguments.add_opt_ins(tasks);
  if (arguments.json) {
    print_json(tasks);
    return ExitStatus::done;
  }
  std::vector<Strings> rows{{"workload", "builds", "policies"}};
  for (const Task& task : tasks) {
    rows.push_back(
        {task.workload.name(), fmt::format("{:.0f}", task.builds()), fmt::format("{:.0f}", task.total(&Space::size))});
  }
  std::cout << format_table(rows);
  print_inputs(tasks);
  if (tasks.size() == 1) {
    print_axes(tasks.front());
  }
  return ExitStatus::done;
}

} // namespace

Command list_command() {
  return {.name = "list",
          .summary = "list the workloads selected, with the size of each search space, and their sizes and data",
          .options = {"--workloads", "--only", "--set", opt_in_options, "--arch", library_options, "--json"},
          .run = run_list};
}

} // namespace primtune
