#include "inspect/rows/known_rows.hpp"

#include "inspect/type_names.hpp"
#include "select/selection.hpp"

namespace primtune {

RowName RowName::of(const std::string& prefix, const Strings& arguments, const std::string& form) {
  return {canonical_name(prefix + "." + join(arguments, ".")), form};
}

KnownRows::KnownRows(const Decisions& decisions, std::string source, std::optional<Arch> arch)
    : source_(std::move(source)), arch_(arch) {
  for (const auto& [key, selection] : select_rows(decisions)) {
    if (key.arch.platform != default_platform()) {
      continue;
    }
    const Workload& workload = selection.call.workload;
    if (workload.is_own()) {
      if (!selection.row.empty()) {
        own_rows_.emplace(RowTarget{key.arch, key.series}, workload);
      }
      continue;
    }
    Strings arguments = workload.arguments;
    for (std::string& argument : arguments) {
      const UserType* own = workload.custom->find(argument);
      argument = own == nullptr ? argument : source_spelling(own->spelling);
    }
    KnownRow row{workload.name(), workload.is_class(), selection.row.empty()};
    if (!row.is_stock) {
      row.gain = selection.score(selection.row);
      row.row = parse_row(workload, selection.row);
    }
    for (const Sourced<Decision>* evidence : selection.evidence()) {
      if (!evidence->record.comparison.empty()) {
        std::ranges::copy_if(compare(evidence->record.comparison).cells, std::back_inserter(row.weighted_cells),
                             [](const CellComparison& each) { return each.cell.weight > 0; });
      }
    }
    const RowTarget target{key.arch, key.series};
    rows_.emplace(std::pair(RowName::of(split(row.workload, '.').front(), arguments, key.form), target), row);
    targets_.insert(target);
  }
}

const KnownRow* KnownRows::find(const RowName& name, RowTarget target) const {
  const auto found = rows_.find({name, target});
  return found == rows_.end() ? nullptr : &found->second;
}

} // namespace primtune
