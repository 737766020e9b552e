#include "bench/winners.hpp"

#include "db/results_files.hpp"

namespace primtune::benchmarks {
namespace {

void add_once(std::vector<Workload>& workloads, const std::string& name) {
  if (std::ranges::count(workloads, name, &Workload::name) == 0) {
    workloads.push_back(parse_workload(name));
  }
}

} // namespace

Winners::Winners(const std::string& file) : file_(file), choices_(choices_from(read_decisions({file}))) {}

void Winners::require_results_for(const Machine& machine) const {
  if (std::ranges::none_of(choices_, [&](const auto& entry) {
        return entry.first.arch == machine.device.arch && entry.first.series == machine.series();
      })) {
    throw missing("{} has no results for {} and CCCL {}", file_, machine.device.arch.name(),
                  series_name(machine.series()));
  }
}

std::optional<Choice> Winners::find(const Machine& machine, const Workload& workload, const Form& form) const {
  const Call call{workload, form};
  const auto found = choices_.find(RowKey::of(machine.device.arch, machine.series(), call));
  return found == choices_.end() ? std::nullopt : std::optional(Choice{call, found->second.row});
}

std::vector<Workload> select_among(const Strings& patterns, const std::vector<const Winners*>& files) {
  std::vector<Workload> known = standard_workloads();
  for (const Winners* winners : files) {
    for (const auto& [key, choice] : winners->choices()) {
      // No one call stands for a class.
      if (!choice.call.workload.is_class()) {
        add_once(known, key.workload);
      }
    }
  }
  std::vector<Workload> selected;
  for (const Workload& workload : select_workloads(patterns, known)) {
    add_once(selected, workload.row_name());
  }
  for (const Workload& workload : known) {
    if (holds(selected, workload)) {
      add_once(selected, workload.row_name());
    }
  }
  return selected;
}

} // namespace primtune::benchmarks
