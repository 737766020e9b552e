#include "codegen/tunings.hpp"

#include "base/hash.hpp"
#include "jit/toolkit.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace primtune {
namespace {

// One specialisation, which several versions of the library may share.
struct Specialisation {
  Strings comments;
  Strings conditions;
  Strings members;
};

// That the build takes the rows of this slot's version, and is not on a version where this row would fault.
std::string condition_for(const Choice& row, const Slot& slot, const std::set<int>& confirmed) {
  std::string condition = fmt::format("{} == {}", version_macro(slot.arch), slot.series);
  bool has_exceptions = false;
  for (int series = oldest_cccl; series <= newest_cccl; series = std::max(series + 1, 300)) {
    if (slot.arch.vendor == Vendor::nvidia && series != slot.series &&
        nearest_series(confirmed, series) == slot.series && row.faults_on(series)) {
      condition += fmt::format(" && PRIMTUNE_CCCL != {}", series);
      has_exceptions = true;
    }
  }
  return has_exceptions ? "(" + condition + ")" : condition;
}

} // namespace

std::string identifier_of(Arch arch) {
  std::string name = arch.name();
  std::erase(name, '_');
  return name;
}

std::string tuning_template(Arch arch) { return identifier_of(arch) + "_tuning"; }

std::string version_macro(Arch arch) {
  return arch.vendor == Vendor::amd ? "PRIMTUNE_ROCPRIM" : fmt::format("PRIMTUNE_SM{}_CCCL", arch.number);
}

std::string render_tunings(const Description& primitive, Arch arch, const std::set<int>& confirmed, const Choices& rows,
                           const Gaps& gaps) {
  Strings parameters;
  for (const Parameter& parameter : primitive.parameters) {
    parameters.push_back(parameter.name);
  }
  std::ranges::copy(primitive.form_parameters, std::back_inserter(parameters));
  std::string text =
      fmt::format("template <class {}> struct {} {{}};\n\n", join(parameters, ", class "), tuning_template(arch));

  std::map<std::pair<std::string, Policy>, Specialisation> specialisations;
  std::set<std::pair<std::string, int>> keys;
  for (const auto& [slot, row] : rows) {
    if (slot.arch == arch && row.workload.primitive->description().prefix == primitive.prefix && row.policy &&
        // Two workload files may have called one type by two names.
        keys.emplace(row_key(row.workload, slot.form), slot.series).second) {
      Specialisation& entry = specialisations[{row_key(row.workload, slot.form), *row.policy}];
      entry.comments.push_back(
          fmt::format("// {} {}, {}\n", arch.library_name(), series_name(slot.series), row.evidence));
      entry.conditions.push_back(condition_for(row, slot, confirmed));
      for (const auto& [gap, lender] : gaps) {
        if (gap.on(lender) == slot && !row.faults_on(gap.series)) {
          entry.conditions.push_back(
              fmt::format("(defined(PRIMTUNE_ANY_CCCL) && {})", condition_for(row, gap, confirmed)));
        }
      }
      entry.members = row.workload.primitive->row_members(row.workload, *row.policy);
    }
  }
  for (const auto& [key, entry] : specialisations) {
    text += fmt::format("#if {}\n{}template <> struct {}<{}> {{\n  {}\n}};\n#endif\n\n", join(entry.conditions, " || "),
                        join(entry.comments, ""), tuning_template(arch), key.first, join(entry.members, "\n  "));
  }
  return text;
}

std::string digest_of(const Choices& rows) {
  Hash digest;
  for (const auto& [slot, row] : rows) {
    digest.add(slot.name()).add(row.policy_text());
  }
  return digest.short_hex();
}

} // namespace primtune
