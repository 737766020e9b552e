#include "inspect/listing.hpp"

#include "inspect/type_names.hpp"
#include "model/types/custom.hpp"
#include "model/types/types.hpp"

#include <nlohmann/json.hpp>

#include <ranges>

namespace primtune {
namespace {

using Json = nlohmann::ordered_json;

// The outer `levels` of `value` get a line for each member, except in lists of plain values and within a list's
// members.
std::string lay_out(const Json& value, int levels, const std::string& indent = "") {
  if (!value.is_structured() || value.empty()) {
    return value.dump(-1, ' ', true, Json::error_handler_t::replace);
  }
  const bool is_spread = levels > 0 && (value.is_object() || value.front().is_structured());
  const std::string inner = indent + "  ";
  Strings members;
  for (const auto& member : value.items()) {
    const std::string key = value.is_object() ? lay_out(member.key(), 0) + ": " : "";
    members.push_back(key + lay_out(member.value(), value.is_object() ? levels - 1 : 0, inner));
  }
  const std::string body =
      is_spread ? "\n" + inner + join(members, ",\n" + inner) + "\n" + indent : join(members, ", ");
  return value.is_object() ? "{" + body + "}" : "[" + body + "]";
}

std::string in_a_word(const std::set<StockPolicy>& answers) {
  if (answers.size() > 1) {
    return "mixed";
  }
  if (answers.empty() || answers.contains(StockPolicy::unknown)) {
    return "unknown";
  }
  return answers.contains(StockPolicy::tuned) ? "tuned" : "default";
}

std::string overall_policy(const Sighting& sighting) {
  std::set<StockPolicy> all;
  for (const auto& [arch, answers] : sighting.stock) {
    all.insert(answers.begin(), answers.end());
  }
  return in_a_word(all);
}

Strings first_few(const std::set<std::string>& all) {
  constexpr std::size_t most = 8;
  Strings few(all.begin(), std::next(all.begin(), static_cast<std::ptrdiff_t>(std::min(all.size(), most))));
  if (all.size() > most) {
    few.push_back(fmt::format("and {} more", all.size() - most));
  }
  return few;
}

template <class Architectures> Strings architecture_names(const Architectures& architectures) {
  return mapped(architectures, &Arch::name);
}

void describe_arguments(const Sighting& sighting, Json& into) {
  for (const CallArgument& argument : sighting.arguments) {
    if (argument.is_operator) {
      into["operator"] = abridged(argument.type);
    } else {
      into["types"].push_back(abridged(argument.type));
    }
  }
}

void describe_policy(const Sighting& sighting, Json& into) {
  std::map<std::string, Strings> architectures;
  for (const auto& [arch, answers] : sighting.stock) {
    architectures[in_a_word(answers)].push_back(arch.name());
  }
  into["cub_policy"] = overall_policy(sighting);
  if (architectures.size() > 1) {
    into["cub_policy_on"] = architectures;
  }
  if (!sighting.rows.empty()) {
    into["primtune_rows"] = architecture_names(sighting.rows);
  }
}

Json workload_entry(const std::string& name, const Sighting& sighting) {
  Json found{{"primitive", sighting.signature->api}};
  describe_arguments(sighting, found);
  found["offset_bits"] = sighting.offset_bits;
  describe_policy(sighting, found);
  found["cccl"] = sighting.cccl;
  found["cccl_from"] = sighting.cccl_evidence;
  found["architectures"] = architecture_names(std::views::keys(sighting.stock));
  found["files"] = first_few(sighting.files);
  return {{"name", name}, {"forms", sighting.forms}, {"found", found}};
}

// Gives each of the user's types and operators one name for the whole file, so that any entries can be added together.
class UserNames {
public:
  explicit UserNames(const Inventory& inventory) {
    for (const ParameterKind kind : {ParameterKind::element, ParameterKind::op}) {
      taken_.insert(valid_arguments(kind).begin(), valid_arguments(kind).end());
    }
    avoid_operators_of(inventory.workloads());
    for (const SkippedKernels& group : std::views::values(inventory.skipped())) {
      avoid_operators_of(group.calls);
    }
  }

  const std::string& of(const std::string& type) {
    const auto [entry, is_new] = names_.try_emplace(type);
    if (is_new) {
      const std::string stem = suggested_name(type);
      entry->second = stem;
      while (!is_user_name(entry->second) || !taken_.insert(entry->second).second) {
        entry->second = fmt::format("{}_{}", stem, ++repeats_[stem] + 1);
      }
    }
    return entry->second;
  }

private:
  // Some names are built in for one primitive only, and free in a file that does not have it.
  template <class Sightings> void avoid_operators_of(const Sightings& sightings) {
    for (const Sighting& sighting : std::views::values(sightings)) {
      for (const std::string& name : std::views::values(sighting.signature->index_operators)) {
        taken_.insert(name);
      }
    }
  }

  std::map<std::string, std::string> names_;
  std::map<std::string, int> repeats_;
  std::set<std::string> taken_;
};

// Where a library's operators are is known. The rest get an example, which the user replaces.
std::optional<std::string> library_header(const CallArgument& argument) {
  static const std::map<std::string, std::string> libraries{
      {"std::", "functional"}, {"cuda::", "cuda/functional"}, {"thrust::", "thrust/functional.h"}};
  for (const auto& [scope, header] : libraries) {
    if (argument.is_operator && argument.type.starts_with(scope)) {
      return header;
    }
  }
  return std::nullopt;
}

Json additions(const SkippedKernels& group, UserNames& user_names) {
  std::map<std::string, Json> types;
  std::map<std::string, Json> operators;
  std::map<std::string, std::set<std::string>> forms;
  bool needs_users_header = false;
  for (const Sighting& sighting : std::views::values(group.calls)) {
    Strings words{sighting.signature->prefix};
    for (const CallArgument& argument : sighting.arguments) {
      words.push_back(argument.name.empty() ? user_names.of(argument.type) : argument.name);
      if (argument.name.empty()) {
        const std::optional<std::string> known = library_header(argument);
        needs_users_header = needs_users_header || !known;
        const std::string header = known.value_or(suggested_name(split_template(argument.type).name) + ".hpp");
        (argument.is_operator ? operators : types)[words.back()] = {{"type", argument.type}, {"header", header}};
      }
    }
    forms[join(words, ".")].insert(sighting.forms.begin(), sighting.forms.end());
  }
  Json add;
  if (!types.empty()) {
    add["types"] = types;
  }
  if (!operators.empty()) {
    add["operators"] = operators;
  }
  if (needs_users_header) {
    add["include_paths"] = {"include"};
  }
  for (const auto& [name, its_forms] : forms) {
    add["workloads"].push_back({{"name", name}, {"forms", its_forms}});
  }
  return add;
}

std::string skipped_entry(const SkipCause& cause, const SkippedKernels& group, UserNames& user_names) {
  Json entry{{"kernel", group.names.empty() ? cause.subject : join(first_few(group.names), ", ")}};
  if (!group.names.empty() && !group.names.contains(cause.subject)) {
    entry["primitive"] = cause.subject;
  }
  entry["count"] = group.instantiations.size();
  entry["reason"] = cause.reason;
  entry["remedy"] = cause.remedy;
  if (cause.kind == SkipCause::Kind::needs_source) {
    entry["add"] = additions(group, user_names);
  }
  for (const Sighting& sighting : std::views::values(group.calls)) {
    Json call;
    describe_arguments(sighting, call);
    for (const auto& [parameter, type] : sighting.other_types) {
      call[parameter] = abridged(type);
    }
    call["forms"] = sighting.forms;
    describe_policy(sighting, call);
    entry["calls"].push_back(std::move(call));
  }
  entry["files"] = first_few(group.files);
  return lay_out(entry, group.calls.empty() ? 0 : 3, "    ");
}

std::string list_of(const Strings& entries) {
  return entries.empty() ? "[]" : "[\n    " + join(entries, ",\n    ") + "\n  ]";
}

} // namespace

std::string workload_listing(const Inventory& inventory) {
  Strings workloads;
  for (const auto& [name, sighting] : inventory.workloads()) {
    workloads.push_back(lay_out(workload_entry(name, sighting), 0));
  }
  Strings skipped;
  UserNames user_names(inventory);
  for (const auto& [cause, group] : inventory.skipped()) {
    skipped.push_back(skipped_entry(cause, group, user_names));
  }
  return fmt::format("{{\n  \"version\": 1,\n  \"workloads\": {},\n  \"skipped\": {}\n}}\n", list_of(workloads),
                     list_of(skipped));
}

std::string inventory_summary(const Inventory& inventory) {
  if (inventory.workloads().empty() && inventory.skipped().empty()) {
    return "found no CUB kernels; if they are in a shared library that the program loads, name that too";
  }
  const auto untuned = std::ranges::count_if(
      inventory.workloads(), [](const auto& workload) { return overall_policy(workload.second) == "default"; });
  std::size_t skipped = 0;
  std::size_t need_source = 0;
  std::size_t unlinked = 0;
  for (const auto& [cause, group] : inventory.skipped()) {
    skipped += group.instantiations.size();
    need_source += cause.kind == SkipCause::Kind::needs_source ? group.instantiations.size() : 0;
    unlinked += group.instantiations.empty() ? group.files.size() : 0;
  }
  return fmt::format("found {} workload(s), {} of them on CUB's default policy; skipped {} kernel(s), "
                     "{} only for want of their source{}",
                     inventory.workloads().size(), untuned, skipped, need_source,
                     unlinked == 0 ? "" : fmt::format("; {} object(s) cannot be read until they are linked", unlinked));
}

} // namespace primtune
