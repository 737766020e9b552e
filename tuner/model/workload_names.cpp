#include "model/workload_names.hpp"

#include <limits>
#include <utility>

namespace primtune {
namespace {

constexpr const char* where_to_look = "`primtune list` shows the standard ones, and --workloads extended more.";

// It has no operation if the family has none of that name. Its arguments are unchecked.
Workload split_name(const std::string& name, Family family) {
  const std::size_t mark = name.rfind('@');
  const bool is_own = mark != std::string::npos && is_hexadecimal(name.substr(mark + 1), 8);
  const Strings parts = split(is_own ? name.substr(0, mark) : name, '.');
  Workload workload{
      .arguments = {parts.begin() + 1, parts.end()}, .family = family, .own_name = is_own ? name.substr(mark + 1) : ""};
  std::string_view prefix = parts.front();
  for (const OptIn* opt_in : opt_ins()) {
    if (prefix.starts_with(opt_in->name + "_")) {
      workload.opt_in = opt_in;
      prefix.remove_prefix(opt_in->name.size() + 1);
    }
  }
  for (const Operation* operation : operations(family)) {
    workload.operation = operation->prefix == prefix ? operation : workload.operation;
  }
  return workload;
}

std::vector<Workload> suite_from(Strings Operation::* part, Family family) {
  std::vector<Workload> workloads;
  for (const Operation* operation : operations(family)) {
    for (const std::string& arguments : operation->*part) {
      workloads.push_back({operation, split(arguments, '.'), family});
    }
  }
  return workloads;
}

Strings names_of(const std::vector<Workload>& workloads) { return mapped(workloads, &Workload::name); }

[[noreturn]] void reject(const std::string& name, const std::string& suggestion, const std::string& rule) {
  throw bad_input("unknown workload '{}'; did you mean {}? {}", printable(name), suggestion, rule);
}

void reject_if_for_another_platform(const std::string& name, Family family) {
  const std::string prefix = name.substr(0, name.find_first_of(".*"));
  if (family != Family{} && split_name(prefix, family).searched().empty() &&
      !split_name(prefix, {}).searched().empty()) {
    const Strings prefixes = mapped(operations(family), &Operation::prefix);
    throw bad_input("{} cannot be tuned on {}, where primtune has only {}", printable(name), family.platform->vendor,
                    join(prefixes, ", "));
  }
}

// The start of a name, like scan or rle.i32, was probably meant as a glob.
void reject_if_only_a_start(const std::string& name) {
  if (std::ranges::any_of(suites_workloads(),
                          [&](const Workload& each) { return each.name().starts_with(name + "."); })) {
    reject(name, "'" + name + ".*'", where_to_look);
  }
}

Strings built_in_arguments(const Workload& workload, std::size_t place) {
  const Operation& operation = *workload.operation;
  const auto& [name, kind, iterators] = operation.parameters[place];
  if (const std::vector<int>& widest = workload.is_own() ? operation.widest_own : operation.widest_classes;
      workload.is_class() && !widest.empty()) {
    return class_arguments(kind, widest[place]);
  }
  Strings valid = valid_arguments(kind);
  if (kind == ParameterKind::op) {
    std::ranges::copy(operation.more_operators, std::back_inserter(valid));
  }
  if (std::ranges::count(iterators, IteratorArgument::of(workload.arguments[place]).kind) != 0) {
    valid.push_back(workload.arguments[place]);
  }
  return valid;
}

void reject_unknown_arguments(const Workload& workload) {
  Workload corrected = workload;
  std::string rule;
  for (std::size_t i = 0; i < workload.arguments.size(); ++i) {
    const auto& [parameter, kind, iterators] = workload.operation->parameters[i];
    Strings valid = built_in_arguments(workload, i);
    for (const UserType& type : workload.custom->types) {
      if (kind == (type.is_operator ? ParameterKind::op : ParameterKind::element)) {
        valid.push_back(type.name);
      }
    }
    if (std::string& written = corrected.arguments[i]; std::ranges::count(valid, written) == 0) {
      // What C++ and NumPy call an argument is often far, in edits, from its name here.
      const std::optional<std::string> known =
          built_in_argument(written == "add" || written == "plus" ? "sum" : written, kind);
      written = known && std::ranges::count(valid, *known) != 0 ? *known : nearest(written, valid);
      rule = fmt::format("{} is one of {}.", parameter, join(valid, ", "));
      if (!iterators.empty() && !workload.is_class()) {
        const auto example = [](IteratorKind each) { return IteratorArgument{each, "i32"}.name(); };
        rule += fmt::format(" An iterator in its place is written like {}.", join(mapped(iterators, example), " or "));
      }
    }
  }
  if (!rule.empty()) {
    reject(workload.name(), corrected.name(), rule);
  }
}

// One implementation that takes it is enough.
std::optional<std::string> why_unsupported(const Workload& workload) {
  std::optional<std::string> reason;
  for (const Implementation* each : workload.searched()) {
    if (reason = each->why_unsupported(workload); !reason) {
      return workload.operation->why_unsupported != nullptr ? workload.operation->why_unsupported(workload) : reason;
    }
  }
  return reason;
}

} // namespace

Workload read_workload_name(const std::string& name, Family family, const CustomPointer& custom) {
  reject_if_for_another_platform(name, family);
  Workload workload = split_name(name, family);
  workload.custom = custom;
  if (workload.operation != nullptr && workload.searched().empty()) {
    throw bad_input("unknown workload '{}': {} has no {} kernels", printable(name), workload.operation->prefix,
                    workload.opt_in->name);
  }
  if (workload.operation == nullptr || workload.operation->parameters.size() != workload.arguments.size()) {
    throw bad_input("unknown workload '{}'{} {}", printable(name),
                    did_you_mean(name, names_of(suites_workloads(family))), where_to_look);
  }
  if (workload.is_own() && (!workload.is_class() || family.platform->recorder == nullptr)) {
    throw bad_input("unknown workload '{}': `primtune optimize` gives no call such a name", printable(name));
  }
  if (workload.opt_in == nullptr && !workload.is_own() && !workload.operation->widest_classes.empty() &&
      is_class_argument(workload.arguments[0]) && custom->find(workload.arguments[0]) == nullptr) {
    reject(name, opt_ins().front()->name + "_" + name, "Only a build with an opt-in takes class rows.");
  }
  reject_unknown_arguments(workload);
  return workload;
}

Workload parse_workload(const std::string& name, Family family, const CustomPointer& custom) {
  Workload workload = read_workload_name(name, family, custom);
  if (const std::optional<std::string> reason = why_unsupported(workload)) {
    throw bad_input("{} cannot be tuned: {}", name, *reason);
  }
  return workload;
}

Workload recorded_workload(const std::string& name, Family family) {
  const Workload parts = split_name(name, family);
  const Operation* operation = parts.operation;
  auto custom = std::make_shared<Custom>();
  for (std::size_t i = 0; operation != nullptr && i < std::min(parts.arguments.size(), operation->parameters.size());
       ++i) {
    if (const std::string& word = parts.arguments[i];
        is_user_name(word) && std::ranges::count(built_in_arguments(parts, i), word) == 0) {
      custom->types.push_back({word, word, operation->parameters[i].kind == ParameterKind::op, 1});
    }
  }
  return parse_workload(name, family, custom);
}

std::vector<Workload> recorded_workloads(const std::set<std::string>& names) {
  return mapped(names, [](const std::string& name) { return recorded_workload(name); });
}

Workload defined_workload(const std::string& name, Family family, const std::string& definition) {
  Workload workload = parse_workload(name, family, parse_definition(definition));
  if (workload.is_own() != workload.custom->own_call.has_value()) {
    throw bad_input("{} has the definition of another kind of workload", name);
  }
  return workload;
}

Workload workload_of(const Provenance& provenance, const Decision& decision) {
  return defined_workload(decision.workload, provenance.family(), decision.definition);
}

Call parse_call(const Workload& workload, const std::string& form) {
  Strings names;
  for (const Form& each : workload.forms(std::numeric_limits<int>::max())) {
    if (names.emplace_back(each.name) == form) {
      return {workload, each};
    }
  }
  throw bad_input("{} has no form '{}'; it has {}", workload.name(), printable(form), join(names, ", "));
}

std::optional<Workload> opted_in(const Workload& workload, const OptIn* opt_in) {
  auto custom = std::make_shared<Custom>(*workload.custom);
  custom->axes.clear(); // they are the library's
  const Workload other{workload.operation, workload.arguments, workload.family, opt_in, custom, workload.own_name};
  return other.searched().empty() || why_unsupported(other) ? std::nullopt : std::optional(other);
}

std::vector<Workload> standard_workloads(Family family) { return suite_from(&Operation::standard_workloads, family); }

std::vector<Workload> extended_workloads(Family family) { return suite_from(&Operation::extended_workloads, family); }

std::vector<Workload> class_workloads(Family family) {
  std::vector<Workload> all;
  for (const OptIn* opt_in : opt_ins()) {
    for (const Operation* operation : operations(family)) {
      std::vector<Workload> some{{operation, {}, family, opt_in}};
      for (std::size_t i = 0; i < operation->widest_classes.size(); ++i) {
        for (const Workload& start : std::exchange(some, {})) {
          for (const std::string& name : class_arguments(operation->parameters[i].kind, operation->widest_classes[i])) {
            some.emplace_back(start).arguments.push_back(name);
          }
        }
      }
      std::ranges::copy_if(some, std::back_inserter(all),
                           [](const Workload& each) { return each.is_class() && !each.searched().empty(); });
    }
  }
  return all;
}

std::vector<Workload> suites_workloads(Family family) {
  std::vector<Workload> workloads = standard_workloads(family);
  std::ranges::copy(extended_workloads(family), std::back_inserter(workloads));
  return workloads;
}

std::size_t place_in_suites(const Workload& workload) {
  static const std::vector<Workload> suites = suites_workloads();
  const auto is_it = [&](const Workload& each) {
    return each.operation == workload.operation && each.arguments == workload.arguments;
  };
  return static_cast<std::size_t>(std::ranges::find_if(suites, is_it) - suites.begin());
}

std::vector<Workload> select_workloads(const Strings& patterns, const std::vector<Workload>& among,
                                       const std::vector<Workload>& otherwise) {
  if (patterns.empty()) {
    return among;
  }
  const Family family = among.empty() ? Family{} : among.front().family;
  std::vector<Workload> selected;
  for (const std::string& written : patterns) {
    const std::string pattern = lower(trim(written));
    reject_if_for_another_platform(pattern, family);
    std::vector<Workload> matching;
    if (pattern.find_first_of("*?[") == std::string::npos && std::ranges::count(among, pattern, &Workload::name) == 0) {
      reject_if_only_a_start(pattern);
      const Workload named = parse_workload(pattern, family);
      const auto plain = std::ranges::find(among, named.plain().name(), &Workload::name);
      matching.push_back(plain == among.end() ? named : opted_in(*plain, named.opt_in).value_or(named));
    }
    const auto matches = [&](const Workload& workload) { return matches_glob(pattern, workload.name()); };
    std::ranges::copy_if(among, std::back_inserter(matching), matches);
    if (matching.empty()) {
      std::ranges::copy_if(otherwise, std::back_inserter(matching), matches);
    }
    if (matching.empty()) {
      throw bad_input("no workload matches '{}'; the nearest is {}", written,
                      nearest(pattern, names_of(among.empty() ? standard_workloads() : among)));
    }
    for (const Workload& workload : matching) {
      if (std::ranges::count(selected, workload.name(), &Workload::name) == 0) {
        selected.push_back(workload);
      }
    }
  }
  return selected;
}

bool holds(const std::vector<Workload>& selection, const Workload& workload) {
  return std::ranges::any_of(selection, [&](const Workload& each) {
    return each.operation == workload.operation && (each.opt_in == nullptr || each.opt_in == workload.opt_in) &&
           each.plain().row_name() == workload.plain().row_name();
  });
}

} // namespace primtune
