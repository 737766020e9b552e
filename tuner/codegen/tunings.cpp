#include "codegen/tunings.hpp"

#include "base/hash.hpp"

namespace primtune {
namespace {

// One specialisation, which several versions of the library may share.
struct Specialisation {
  Strings comments;
  Strings conditions;
  Strings members;
};

// That the build takes the rows of this version, and is not on one where this row would fault.
std::string condition_for(const Row& row, int series, const ArchRows& from) {
  std::string condition = fmt::format("{} == {}", from.version_macro, series);
  bool has_exceptions = false;
  for (const int other : from.arch.platform->known_series) {
    if (other != series && nearest_series(from.confirmed, other) == series && row.known_fault(other)) {
      condition += fmt::format(" && {} != {}", from.build_macro, other);
      has_exceptions = true;
    }
  }
  return has_exceptions ? "(" + condition + ")" : condition;
}

Strings members_of(const Workload& workload, const Row& row) {
  Strings lines;
  Strings names;
  for (const auto& [from, candidate] : row.classes) {
    Strings members =
        candidate.is_stock() ? Strings{} : candidate.implementation->row_members(workload, candidate.policy);
    if (!workload.has_size_classes()) {
      members.insert(members.end(), from == 0 ? 0 : 1,
                     fmt::format("static constexpr int from = {}; // stock runs below this", from));
      return members;
    }
    names.push_back(fmt::format("{}_{}", candidate.name(), names.size() + 1));
    lines.push_back(fmt::format("struct {} {{", names.back()));
    lines.push_back(fmt::format("  static constexpr int from = {};", from));
    std::ranges::transform(members, std::back_inserter(lines), [](const std::string& member) { return "  " + member; });
    lines.emplace_back("};");
  }
  if (row.by != 0) {
    lines.push_back(
        fmt::format("static constexpr int by = {}; // {}", row.by, workload.operation->chooses_by.at(row.by).name));
  }
  lines.push_back(fmt::format("using classes = detail::rows<{}>;", join(names, ", ")));
  return lines;
}

} // namespace

std::string identifier_of(Arch arch) {
  std::string name = arch.name();
  std::erase(name, '_');
  return name;
}

std::string tuning_template(Arch arch) { return identifier_of(arch) + "_tuning"; }

std::string render_tunings(const Workload& kind, const ArchRows& from) {
  const Arch arch = from.arch;
  Strings parameters{"Call"};
  if (kind.operation != nullptr) {
    parameters = mapped(kind.operation->parameters, &Parameter::name);
    std::ranges::copy(kind.library().form_parameters(), std::back_inserter(parameters));
  }
  std::string text =
      fmt::format("template <class {}> struct {} {{}};\n\n", join(parameters, ", class "), tuning_template(arch));
  std::map<std::pair<std::string, Row>, Specialisation> specialisations;
  std::set<std::pair<std::string, int>> rendered;
  for (const auto& [key, choice] : from.rows) {
    const auto& [call, row, evidence] = choice;
    const Operation* operation = call.workload.is_own() ? nullptr : call.workload.operation;
    // Two workload files may have called one type by two names.
    if (key.arch != arch || operation != kind.operation || call.workload.opt_in != kind.opt_in ||
        !rendered.emplace(call.tuning_key(), key.series).second) {
      continue;
    }
    Specialisation& entry = specialisations[{call.tuning_key(), row}];
    entry.comments.push_back(fmt::format("// {} {}, {}\n", arch.library_name(), series_name(key.series), evidence));
    entry.conditions.push_back(condition_for(row, key.series, from));
    for (const auto& [gap, lender] : from.gaps) {
      if (gap.on(lender) == key && !row.known_fault(gap.series)) {
        entry.conditions.push_back(
            fmt::format("(defined({}) && {})", arch.platform->borrowing_macro, condition_for(row, gap.series, from)));
      }
    }
    entry.members = members_of(call.workload, row);
  }
  for (const auto& [key, entry] : specialisations) {
    text += fmt::format("#if {}\n{}template <> struct {}<{}> {{\n  {}\n}};\n#endif\n\n", join(entry.conditions, " || "),
                        join(entry.comments, ""), tuning_template(arch), key.first, join(entry.members, "\n  "));
  }
  return text;
}

std::string row_signature(Arch arch, const Workload& workload, const Row& row) {
  if (!workload.has_size_classes()) {
    return workload.library().row_signature(arch, row.classes.at(0).candidate.policy);
  }
  std::vector<int> numbers{arch.macro_value()};
  for (const auto& [from, candidate] : row.classes) {
    numbers.push_back(static_cast<int>(from));
    if (!candidate.is_stock()) {
      std::ranges::copy(candidate.implementation->row_values(candidate.policy), std::back_inserter(numbers));
    }
  }
  numbers.insert(numbers.end(), row.by == 0 ? 0 : 1, static_cast<int>(row.by));
  // The mangled name of primtune::detail::classes_taken.
  return fmt::format("13classes_takenIJLi{}EEE", fmt::join(numbers, "ELi"));
}

std::string digest_of(const Choices& rows) {
  Hash digest;
  for (const auto& [key, choice] : rows) {
    digest.add(key.name()).add(choice.row_text());
  }
  return digest.short_hex();
}

} // namespace primtune
