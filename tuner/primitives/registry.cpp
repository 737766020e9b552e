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
  X(scan_by_key_primitive)                                                                                             \
  X(unique_primitive)                                                                                                  \
  X(unique_by_key_primitive)                                                                                           \
  X(reduce_primitive)                                                                                                  \
  X(segmented_reduce_primitive)                                                                                        \
  X(segmented_sort_primitive)                                                                                          \
  X(native_scan)                                                                                                       \
  X(native_encode)                                                                                                     \
  X(native_non_trivial_runs)                                                                                           \
  X(native_reduce_by_key)                                                                                              \
  X(rocprim_5_scan)                                                                                                    \
  X(rocprim_5_encode)                                                                                                  \
  X(rocprim_5_reduce_by_key)                                                                                           \
  X(rocprim_6_scan)                                                                                                    \
  X(rocprim_6_encode)                                                                                                  \
  X(rocprim_6_reduce_by_key)

#define PRIMTUNE_DECLARE(NAME) const Primitive& NAME();
#define PRIMTUNE_ADDRESS(NAME) &NAME(),

PRIMTUNE_PRIMITIVES(PRIMTUNE_DECLARE)

const std::vector<const Primitive*>& registered_primitives() {
  static const std::vector<const Primitive*> primitives{PRIMTUNE_PRIMITIVES(PRIMTUNE_ADDRESS)};
  return primitives;
}

namespace {

const Primitive* with_prefix(const std::string& prefix, Family family) {
  const auto found = std::ranges::find_if(registered_primitives(), [&](const Primitive* primitive) {
    return primitive->description().family == family && primitive->description().prefix == prefix;
  });
  return found == registered_primitives().end() ? nullptr : *found;
}

constexpr const char* where_to_look = "`primtune list` shows the standard ones, and --workloads extended more.";

std::vector<Workload> suite_from(Strings Description::* part, Family family) {
  std::vector<Workload> workloads;
  for (const Primitive* primitive : all_primitives(family)) {
    for (const std::string& arguments : primitive->description().*part) {
      workloads.push_back({primitive, primitive->description().prefix + "." + arguments, split(arguments, '.')});
    }
  }
  return workloads;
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
std::string likely_argument(const std::string& written, ParameterKind kind, const Strings& valid) {
  const std::string other = written == "add" || written == "plus" ? "sum" : written;
  return built_in_argument(other, kind).value_or(nearest(written, valid));
}

void reject_if_only_cubs(const std::string& name, Family family) {
  const std::string prefix = name.substr(0, name.find_first_of(".*"));
  if (with_prefix(prefix, family) == nullptr && with_prefix(prefix, Family::cub) != nullptr) {
    Strings prefixes;
    for (const Primitive* primitive : all_primitives(family)) {
      prefixes.push_back(primitive->description().prefix);
    }
    throw bad_input("{} cannot be tuned on AMD, where primtune has only {}", printable(name), join(prefixes, ", "));
  }
}

// The start of a name, like scan or rle.i32, was probably meant as a glob.
void reject_if_only_a_start(const std::string& name) {
  if (std::ranges::any_of(suites_workloads(),
                          [&](const Workload& workload) { return workload.name.starts_with(name + "."); })) {
    reject(name, "'" + name + ".*'", where_to_look);
  }
}

} // namespace

std::vector<const Primitive*> all_primitives(Family family) {
  std::vector<const Primitive*> primitives = registered_primitives();
  std::erase_if(primitives, [&](const Primitive* primitive) { return primitive->description().family != family; });
  return primitives;
}

Program make_program(const Primitive& primitive, const Policy& policy, RuntimeAxes runtime, const std::string& name,
                     int library_series) {
  Program program = primitive.program(policy, runtime, name);
  program.primitive =
      static_cast<int>(std::ranges::find(registered_primitives(), &primitive) - registered_primitives().begin());
  program.values = policy;
  program.library_series = library_series;
  return program;
}

LaunchPlan plan_launches(const Program& program, const Operands& operands) {
  return registered_primitives().at(static_cast<std::size_t>(program.primitive))->plan(program, operands);
}

Workload parse_workload(const std::string& name, Family family, const CustomPointer& custom) {
  const Strings parts = split(name, '.');
  const Primitive* primitive = with_prefix(parts.front(), family);
  reject_if_only_cubs(name, family);
  if (primitive == nullptr || primitive->description().parameters.size() != parts.size() - 1) {
    if (primitive == nullptr && with_prefix(plain_name(parts.front()), family) != nullptr) {
      throw bad_input("unknown workload '{}': {} has no native kernels", printable(name), plain_name(parts.front()));
    }
    throw bad_input("unknown workload '{}'{} {}", printable(name),
                    did_you_mean(name, names_of(suites_workloads(family))), where_to_look);
  }
  const std::vector<Parameter>& parameters = primitive->description().parameters;
  Strings corrected = parts;
  std::string rule;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    Strings valid = valid_arguments(parameters[i].kind);
    if (parameters[i].kind == ParameterKind::op) {
      std::ranges::copy(primitive->description().more_operators, std::back_inserter(valid));
    }
    for (const UserType& type : custom->types) {
      if (parameters[i].kind == (type.is_operator ? ParameterKind::op : ParameterKind::element)) {
        valid.push_back(type.name);
      }
    }
    if (std::ranges::count(valid, parts[i + 1]) == 0) {
      corrected[i + 1] = likely_argument(parts[i + 1], parameters[i].kind, valid);
      rule = fmt::format("{} is one of {}.", parameters[i].name, join(valid, ", "));
    }
  }
  if (!rule.empty()) {
    reject(name, join(corrected, "."), rule);
  }
  if (family != Family::cub && !custom->types.empty()) {
    throw bad_input("{} cannot be tuned on AMD: users' own types and operators are for CUB only", name);
  }
  if (is_native_name(name) && !custom->types.empty()) {
    throw bad_input("there is no {}: the native kernels take built-in types and operators only", name);
  }
  Workload workload{primitive, name, Strings(parts.begin() + 1, parts.end()), custom};
  if (const std::optional<std::string> reason = primitive->why_unsupported(workload)) {
    throw bad_input("{} cannot be tuned: {}", name, *reason);
  }
  return workload;
}

std::optional<Workload> native_counterpart(const Workload& workload) {
  const Description& description = workload.primitive->description();
  const Primitive* native = with_prefix(std::string(native_prefix) + description.prefix, description.family);
  if (native == nullptr || !workload.custom->types.empty()) {
    return std::nullopt;
  }
  auto custom = std::make_shared<Custom>(*workload.custom);
  custom->axes.clear(); // they are CUB's
  return Workload{native, std::string(native_prefix) + workload.name, workload.arguments, custom};
}

Workload recorded_workload(const std::string& name, Family family) {
  const Strings parts = split(name, '.');
  const Primitive* primitive = with_prefix(parts.front(), family);
  auto custom = std::make_shared<Custom>();
  for (std::size_t i = 1; primitive != nullptr && i < parts.size(); ++i) {
    const std::vector<Parameter>& parameters = primitive->description().parameters;
    if (i <= parameters.size() && is_user_name(parts[i]) &&
        std::ranges::count(primitive->description().more_operators, parts[i]) == 0) {
      custom->types.push_back({parts[i], parts[i], parameters[i - 1].kind == ParameterKind::op, 1});
    }
  }
  return parse_workload(name, family, custom);
}

std::vector<Workload> recorded_workloads(const Strings& names) {
  std::vector<Workload> workloads;
  for (const std::string& name : names) {
    if (std::ranges::count(workloads, name, &Workload::name) == 0) {
      workloads.push_back(recorded_workload(name));
    }
  }
  return workloads;
}

Workload workload_of(const Provenance& provenance, const Decision& decision) {
  return parse_workload(decision.workload, provenance.family(), parse_definition(decision.definition));
}

std::vector<Workload> standard_workloads(Family family) { return suite_from(&Description::standard_workloads, family); }

std::vector<Workload> extended_workloads(Family family) { return suite_from(&Description::extended_workloads, family); }

std::vector<Workload> suites_workloads(Family family) {
  std::vector<Workload> workloads = standard_workloads(family);
  std::ranges::copy(extended_workloads(family), std::back_inserter(workloads));
  return workloads;
}

std::vector<Workload> select_workloads(const Strings& patterns, const std::vector<Workload>& among,
                                       const std::vector<Workload>& otherwise) {
  if (patterns.empty()) {
    return among;
  }
  const Family family = among.empty() ? Family::cub : among.front().primitive->description().family;
  std::vector<Workload> selected;
  for (const std::string& written : patterns) {
    const std::string pattern = lower(trim(written));
    reject_if_only_cubs(pattern, family);
    std::vector<Workload> matching;
    if (pattern.find_first_of("*?[") == std::string::npos && std::ranges::count(among, pattern, &Workload::name) == 0) {
      reject_if_only_a_start(pattern);
      const Workload named = parse_workload(pattern, family);
      const auto plain = std::ranges::find(among, plain_name(pattern), &Workload::name);
      matching.push_back(plain == among.end() ? named : native_counterpart(*plain).value_or(named));
    }
    const auto matches = [&](const Workload& workload) { return matches_glob(pattern, workload.name); };
    std::ranges::copy_if(among, std::back_inserter(matching), matches);
    if (matching.empty()) {
      std::ranges::copy_if(otherwise, std::back_inserter(matching), matches);
    }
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
  const std::string wanted = canonical_name(name);
  return std::ranges::any_of(selection, [&](const Workload& workload) {
    const std::string selected = canonical_name(workload.name);
    return selected == wanted || selected == plain_name(wanted);
  });
}

Form parse_form(const Workload& workload, const std::string& name) {
  const std::vector<Form> forms = workload.primitive->forms(std::numeric_limits<int>::max());
  const auto found = std::ranges::find(forms, name, &Form::name);
  if (found == forms.end()) {
    Strings names;
    std::ranges::transform(forms, std::back_inserter(names), &Form::name);
    throw bad_input("{} has no form '{}'; it has {}", workload.name, printable(name), join(names, ", "));
  }
  return *found;
}

} // namespace primtune
