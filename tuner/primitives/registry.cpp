#include "primitives/registry.hpp"

#include "base/error.hpp"

#include <algorithm>
#include <limits>

namespace primtune {

// One line for each file in this folder.
#define PRIMTUNE_PRIMITIVES(X)                                                                                         \
  X(scan_primitive)                                                                                                    \
  X(encode_primitive)                                                                                                  \
  X(non_trivial_runs_primitive)                                                                                        \
  X(reduce_by_key_primitive)

#define PRIMTUNE_DECLARE(NAME) const Primitive& NAME();
#define PRIMTUNE_ADDRESS(NAME) &NAME(),

PRIMTUNE_PRIMITIVES(PRIMTUNE_DECLARE)

namespace {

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

const std::vector<const Primitive*>& all_primitives() {
  static const std::vector<const Primitive*> primitives{PRIMTUNE_PRIMITIVES(PRIMTUNE_ADDRESS)};
  return primitives;
}

Workload parse_workload(const std::string& name) {
  const Strings parts = split(name, '.');
  const auto found = std::ranges::find(all_primitives(), parts.front(),
                                       [](const Primitive* primitive) { return primitive->description().prefix; });
  if (found == all_primitives().end() || (*found)->description().parameters.size() != parts.size() - 1) {
    reject(name, nearest(name, names_of(standard_workloads())), "`primtune list` shows the standard ones.");
  }
  const std::vector<Parameter>& parameters = (*found)->description().parameters;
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
  return {*found, name, Strings(parts.begin() + 1, parts.end())};
}

std::vector<Workload> standard_workloads() {
  std::vector<Workload> workloads;
  for (const Primitive* primitive : all_primitives()) {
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
  std::vector<Workload> selected;
  for (const std::string& written : patterns) {
    const std::string pattern = lower(trim(written));
    std::vector<Workload> matching;
    if (pattern.find_first_of("*?[") == std::string::npos) {
      reject_if_only_a_start(pattern);
      matching.push_back(parse_workload(pattern));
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
