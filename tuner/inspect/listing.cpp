#include "inspect/listing.hpp"

#include "inspect/type_names.hpp"
#include "model/types/custom.hpp"

#include <nlohmann/json.hpp>

#include <cmath>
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
  into["cub_policy"] = in_a_word(sighting.stock_anywhere());
  if (architectures.size() > 1) {
    into["cub_policy_on"] = architectures;
  }
  if (!sighting.rows.empty()) {
    into["primtune_rows"] = architecture_names(sighting.rows);
  }
}

// What each call took and would take. Calls with the same answer share an entry.
Json what_it_gets(const Sighting& sighting, const Inventory& inventory, const KnownRows& rows) {
  std::map<std::string, Json> entries; // by their text, which orders them
  for (const std::uint64_t id : sighting.calls) {
    const CompiledCall& call = inventory.calls().at(id);
    const char* from_cub = call.took_policy.empty() ? "stock" : "policy";
    Json entry{{"form", call.form}, {"count", 0}, {"took", call.took_native_kernel.empty() ? from_cub : "native"}};
    if (!rows.source().empty()) {
      entry["default"] = prospect_entry(prospect_of(call, rows, nullptr));
      for (const OptIn* opt_in : opt_ins()) {
        entry[opt_in->name] = prospect_entry(prospect_of(call, rows, opt_in));
      }
    }
    Json& count = entries.try_emplace(lay_out(entry, 0), entry).first->second["count"];
    count = count.get<int>() + 1;
  }
  return mapped(entries, [](const auto& entry) { return entry.second; });
}

Json workload_entry(const std::string& name, const Sighting& sighting, Json gets) {
  Json found{{"primitive", sighting.signature->api}};
  describe_arguments(sighting, found);
  found["offset_bits"] = sighting.offset_bits;
  describe_policy(sighting, found);
  found["cccl"] = sighting.cccl;
  found["cccl_from"] = sighting.cccl_evidence;
  found["architectures"] = architecture_names(std::views::keys(sighting.stock));
  found["files"] = first_few(sighting.files);
  found["gets"] = std::move(gets);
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

std::string skipped_entry(const SkipCause& cause, const SkippedKernels& group, UserNames& user_names,
                          const std::function<Json(const Sighting&)>& gets) {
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
    call["gets"] = gets(sighting);
    entry["calls"].push_back(std::move(call));
  }
  entry["files"] = first_few(group.files);
  return lay_out(entry, group.calls.empty() ? 0 : 3, "    ");
}

std::string list_of(const Strings& entries) {
  return entries.empty() ? "[]" : "[\n    " + join(entries, ",\n    ") + "\n  ]";
}

} // namespace

Json prospect_entry(const Prospect& prospect) {
  static const Strings statuses{"reached", "other_version", "other_architecture", "no_row", "out_of_reach", "unknown"};
  Json entry{{"status", statuses.at(static_cast<std::size_t>(prospect.status))}};
  if (!prospect.workload.empty()) {
    entry["row"] = prospect.workload;
  }
  if (const KnownRow* row = prospect.row) {
    entry["kind"] = row->is_class ? "class" : "exact";
    entry[row->is_class ? "gain_on_stand_ins" : "gain"] = std::round(100 * row->gain) / 100;
    entry["for"] = fmt::format("{}, CCCL {}", prospect.target.arch.name(), series_name(prospect.target.series));
    if (row->row.crossover() != 0) {
      entry["from_items"] = row->row.crossover();
    }
  }
  if (prospect.status != Prospect::Status::reached) {
    entry["reason"] = prospect.obstacle.reason;
    entry["remedy"] = prospect.obstacle.remedy;
  }
  return entry;
}

std::string workload_listing(const Inventory& inventory, const KnownRows& rows) {
  const auto gets = [&](const Sighting& sighting) { return what_it_gets(sighting, inventory, rows); };
  Strings workloads;
  for (const auto& [name, sighting] : inventory.workloads()) {
    workloads.push_back(lay_out(workload_entry(name, sighting, gets(sighting)), 0));
  }
  Strings skipped;
  UserNames user_names(inventory);
  for (const auto& [cause, group] : inventory.skipped()) {
    skipped.push_back(skipped_entry(cause, group, user_names, gets));
  }
  return fmt::format("{{\n  \"version\": 1,\n  \"workloads\": {},\n  \"skipped\": {}\n}}\n", list_of(workloads),
                     list_of(skipped));
}

} // namespace primtune
