#include "primitives/registry.hpp"

#include "base/error.hpp"

#include <algorithm>
#include <limits>

namespace primtune {

// One line for each primitive of each family.
#define PRIMTUNE_PRIMITIVES(X)                                                                                         \
  X(scan_primitive)                                                                                                    \
  X(encode_primitive)                                                                                                  \
  X(non_trivial_runs_primitive)                                                                                        \
  X(reduce_by_key_primitive)                                                                                           \
  X(rocprim_5_scan)                                                                                                    \
  X(rocprim_5_encode)                                                                                                  \
  X(rocprim_5_reduce_by_key)                                                                                           \
  X(rocprim_6_scan)                                                                                                    \
  X(rocprim_6_encode)                                                                                                  \
  X(rocprim_6_reduce_by_key)

#define PRIMTUNE_DECLARE(NAME) const Primitive& NAME();
#define PRIMTUNE_ADDRESS(NAME) &NAME(),

PRIMTUNE_PRIMITIVES(PRIMTUNE_DECLARE)

namespace {

const std::vector<const Primitive*>& registered() {
  static const std::vector<const Primitive*> primitives{PRIMTUNE_PRIMITIVES(PRIMTUNE_ADDRESS)};
  return primitives;
}

const Primitive* with_prefix(const std::string& prefix, Family family) {
  const auto found = std::ranges::find_if(registered(), [&](const Primitive* primitive) {
    return primitive->description().family == family && primitive->description().prefix == prefix;
  });
  return found == registered().end() ? nullptr : *found;
}

Strings names_of(const std::vector<Workload>& workloads) {
  Strings names;
  std::ranges::transform(workloads, std::back_inserter(names), &Workload::name);
  return names;
}

[[noreturn]] void reject(const std::string& name, const std::string& suggestion, const std::string& rule) {
  throw bad_input("unknown workload '{}'; did you mean {}? {}", printable(name), suggestion, rule);
}

// What C++ and NumPy call an argument is often far, in edits, from its name here.
std::string likely_argument(std::string written, const Strings& valid) {
  static const std::map<std::string, std::string> other_names{
      {"char", "i8"},     {"short", "i16"}, {"int", "i32"},  {"long", "i64"},  {"unsigned", "u32"},
      {"uint", "u32"},    {"size", "u64"},  {"half", "f16"}, {"float", "f32"}, {"double", "f64"},
      {"bfloat", "bf16"}, {"add", "sum"},   {"plus", "sum"}};
  if (written.ends_with("_t")) {
    written.resize(written.size() - 2);
  }
  const std::size_t width_at = std::min(written.find_first_of("0123456789"), written.size());
  const auto other = other_names.find(written.substr(0, width_at));
  if (other == other_names.end()) {
    return nearest(written, valid);
  }
  const std::string& name = other->second;
  const bool has_width = width_at < written.size();
  return nearest(has_width ? name.substr(0, name.find_first_of("0123456789")) + written.substr(width_at) : name, valid);
}

// The start of a name, like scan or rle.i32, was probably meant as a glob.
void reject_if_only_a_start(const std::string& name) {
  if (std::ranges::any_of(standard_workloads(),
                          [&](const Workload& workload) { return workload.name.starts_with(name + "."); })) {
    reject(name, "'" + name + ".*'", "`primtune list` shows the standard ones.");
  }
}

} // namespace

std::vector<const Primitive*> all_primitives(Family family) {
  std::vector<const Primitive*> primitives = registered();
  std::erase_if(primitives, [&](const Primitive* primitive) { return primitive->description().family != family; });
  return primitives;
}

Program make_program(const Primitive& primitive, const Policy& policy, RuntimeAxes runtime, const std::string& name,
                     int library_series) {
  Program program = primitive.program(policy, runtime, name);
  program.primitive = static_cast<int>(std::ranges::find(registered(), &primitive) - registered().begin());
  program.values = policy;
  program.library_series = library_series;
  return program;
}

LaunchPlan plan_launches(const Program& program, const Operands& operands) {
  return registered().at(static_cast<std::size_t>(program.primitive))->plan(program, operands);
}

Workload parse_workload(const std::string& name, Family family) {
  const Strings parts = split(name, '.');
  const Primitive* primitive = with_prefix(parts.front(), family);
  if (primitive == nullptr && with_prefix(parts.front(), Family::cub) != nullptr) {
    throw bad_input("{} cannot be tuned on AMD, where rocPRIM has no kernel of its own for it", printable(name));
  }
  if (primitive == nullptr || primitive->description().parameters.size() != parts.size() - 1) {
    reject(name, nearest(name, names_of(standard_workloads(family))), "`primtune list` shows the standard ones.");
  }
  const std::vector<Parameter>& parameters = primitive->description().parameters;
  Strings corrected = parts;
  std::string rule;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Strings& valid = valid_arguments(parameters[i].kind);
    if (std::ranges::count(valid, parts[i + 1]) == 0) {
      corrected[i + 1] = likely_argument(parts[i + 1], valid);
      rule = fmt::format("{} is one of {}.", parameters[i].name, join(valid, ", "));
    }
  }
  if (!rule.empty()) {
    reject(name, join(corrected, "."), rule);
  }
  return {primitive, name, Strings(parts.begin() + 1, parts.end())};
}

Workload workload_of(const Provenance& provenance, const Decision& decision) {
  return parse_workload(decision.workload, provenance.family());
}

std::vector<Workload> standard_workloads(Family family) {
  std::vector<Workload> workloads;
  for (const Primitive* primitive : all_primitives(family)) {
    for (const std::string& arguments : primitive->description().standard_workloads) {
      workloads.push_back({primitive, primitive->description().prefix + "." + arguments, split(arguments, '.')});
    }
  }
  return workloads;
}

std::vector<Workload> select_workloads(const Strings& patterns, const std::vector<Workload>& among) {
  if (patterns.empty()) {
    return among;
  }
  const Family family = among.empty() ? Family::cub : among.front().primitive->description().family;
  std::vector<Workload> selected;
  for (const std::string& written : patterns) {
    const std::string pattern = lower(trim(written));
    std::vector<Workload> matching;
    if (pattern.find_first_of("*?[") == std::string::npos) {
      reject_if_only_a_start(pattern);
      matching.push_back(parse_workload(pattern, family));
    }
    std::ranges::copy_if(among, std::back_inserter(matching),
                         [&](const Workload& workload) { return matches_glob(pattern, workload.name); });
    if (matching.empty()) {
      throw bad_input("no workload matches '{}'; the nearest is {}", written,
                      nearest(pattern, names_of(among.empty() ? standard_workloads() : among)));
    }
    for (const Workload& workload : matching) {
      if (std::ranges::count(selected, workload.name, &Workload::name) == 0) {
        selected.push_back(workload);
      }
    }
  }
  return selected;
}

bool holds(const std::vector<Workload>& selection, const std::string& name) {
  return std::ranges::any_of(
      selection, [&](const Workload& workload) { return canonical_name(workload.name) == canonical_name(name); });
}

Form parse_form(const Workload& workload, const std::string& name) {
  const std::vector<Form> forms = workload.primitive->forms(std::numeric_limits<int>::max());
  const auto found = std::ranges::find(forms, name, &Form::name);
  if (found == forms.end()) {
    throw bad_input("{} has no form '{}'", workload.name, printable(name));
  }
  return *found;
}

} // namespace primtune
