// The conditions here are those of the adapters in codegen/templates: a call is tunable if a row would reach it.
#include "inspect/calls.hpp"

#include "inspect/type_names.hpp"
#include "jit/toolkit.hpp"
#include "model/types.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace primtune {
namespace {

using Role = KernelParameter::Role;

// What is left of a kernel's first argument without the wrappers of primtune and of CUB's public API.
struct Chooser {
  TemplateId id;
  std::set<Arch> rows;

  [[nodiscard]] bool is_hub_of(const KernelSignature& signature) const {
    return id.is("cub::detail::" + signature.policies + "::policy_hub");
  }
  [[nodiscard]] bool is_stock_of(const KernelSignature& signature) const {
    return (is_hub_of(signature) || id.is("cub::detail::" + signature.policies + "::policy_selector_from_types")) &&
           id.arguments.size() >= signature.policy_arguments;
  }
};

std::set<Arch> row_architectures(std::string_view policy) {
  constexpr std::string_view row = "primtune::detail::row<";
  std::set<Arch> rows;
  for (std::size_t at = policy.find(row); at != std::string_view::npos; at = policy.find(row)) {
    policy.remove_prefix(at + row.size());
    const std::string_view digits = policy.substr(0, 5);
    if (const auto arch = parse_integer(digits.substr(0, digits.find(','))); arch && *arch >= 100) {
      rows.insert(Arch{static_cast<int>(*arch / 10)});
    }
  }
  return rows;
}

Chooser read_chooser(const std::string& policy) {
  Chooser chooser{split_template(policy), row_architectures(policy)};
  for (const std::string_view wrapper :
       {"primtune::detail::max_policy", "primtune::detail::selector", "__policy_selector_adapter"}) {
    if (chooser.id.is(wrapper) && !chooser.id.arguments.empty()) {
      chooser.id = split_template(chooser.id.arguments[0]);
    }
  }
  return chooser;
}

std::vector<KernelParameter> parameters_in(const KernelSignature& signature, int series) {
  std::vector<KernelParameter> parameters = signature.parameters;
  std::erase_if(parameters, [&](const KernelParameter& parameter) { return parameter.since > series; });
  return parameters;
}

std::set<int> matching_series(const KernelSignature& signature, const Chooser& chooser, std::size_t arguments) {
  std::set<int> matching;
  for (int series = oldest_cccl; series <= newest_cccl; series = series == 208 ? 300 : series + 1) {
    const bool has_hubs = series < first_series_with_selectors;
    if (parameters_in(signature, series).size() == arguments &&
        (!chooser.is_stock_of(signature) || chooser.is_hub_of(signature) == has_hubs)) {
      matching.insert(series);
    }
  }
  return matching;
}

// 0 for any other type.
int integer_bits(const std::string& type) {
  const std::optional<std::string> name = element_name(type);
  return name && is_integer(*name) ? 8 * bytes_of(*name) : 0;
}

class CallReader {
public:
  CallReader(FoundCall& call, std::vector<KernelParameter> parameters, const Strings& types)
      : call_(call), parameters_(std::move(parameters)), types_(types) {}

  // The workload's arguments come first, since the other parameters are compared with them.
  void read() {
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
      read_argument(parameters_[i], types_[i]);
    }
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
      check(parameters_[i], types_[i]);
    }
    call_.form += fmt::format("offset{}", call_.offset_bits);
  }

private:
  void object(std::string reason, std::string remedy) {
    Obstacle obstacle{std::move(reason), std::move(remedy)};
    if (std::ranges::count(call_.obstacles, obstacle) == 0) {
      call_.obstacles.push_back(std::move(obstacle));
    }
  }

  void object_to_type(const KernelParameter& parameter, const std::string& type) {
    call_.other_types[parameter.name] = type;
    const std::string& other = sources_[parameter.argument];
    object(fmt::format("The {} and the {} differ in type.", other, parameter.name),
           fmt::format("Give the {} the type of the {}.", parameter.name, other));
  }

  void require_nameable(const KernelParameter& parameter, const std::string& type) {
    const std::optional<std::string> cause = why_unnameable(type);
    if (cause && parameter.role == Role::op) {
      object(fmt::format("The operator is {}.", *cause),
             "Make it a stateless functor that a header declares in a named namespace, and inspect again.");
    } else if (type == "bool") {
      object(fmt::format("The type of the {} is bool, which primtune does not measure.", parameter.name),
             "Pass the same bytes as unsigned char.");
    } else if (cause) {
      object(fmt::format("The type of the {} is {}.", parameter.name, *cause),
             "Declare the type in a header, in a named namespace, and inspect again.");
    }
  }

  std::optional<std::string> array_element(const KernelParameter& parameter, const std::string& iterator) {
    std::optional<std::string> element = contiguous_element(iterator);
    if (!element) {
      object(fmt::format("The iterator of the {} is {}, not a pointer.", parameter.name,
                         abridged(split_template(iterator).name)),
             "Pass arrays, by pointers or Thrust's contiguous iterators, if the extra traffic is worth it.");
    }
    return element;
  }

  void read_argument(const KernelParameter& parameter, const std::string& type) {
    if (parameter.role != Role::elements && parameter.role != Role::lengths && parameter.role != Role::op) {
      return;
    }
    call_.arguments.resize(std::max(call_.arguments.size(), parameter.argument + 1));
    CallArgument& argument = call_.arguments[parameter.argument];
    if (parameter.role == Role::op) {
      argument = {type, operator_name(type, call_.arguments[parameter.argument - 1].type).value_or(""), true};
      require_nameable(parameter, argument.name.empty() ? type : "");
      return;
    }
    const std::optional<std::string> element = array_element(parameter, type);
    if (!element) {
      argument.type = argument.type.empty() ? type : argument.type;
    } else if (sources_.emplace(parameter.argument, parameter.name).second) {
      argument = {*element, element_name(*element).value_or("")};
      require_nameable(parameter, *element);
    } else if (*element != argument.type) {
      object_to_type(parameter, *element);
    }
  }

  // The type that the arrays give a parameter's argument, if there are any.
  [[nodiscard]] std::optional<std::string> element_for(const KernelParameter& parameter) const {
    return sources_.contains(parameter.argument) ? std::optional(call_.arguments[parameter.argument].type)
                                                 : std::nullopt;
  }

  void check_accumulator(const KernelParameter& parameter, const std::string& type) {
    const std::optional<std::string> element = element_for(parameter);
    const int bits = integer_bits(element.value_or(""));
    const bool widens = call_.arguments[parameter.argument + 1].name == "sum" && (bits == 8 || bits == 16);
    if (!element || type == (widens ? "int" : *element)) {
      return;
    }
    if (widens) {
      object("The sum of 8- or 16-bit integers does not accumulate in int, as that of CUB's public API does.",
             fmt::format("Call {} directly, with one type throughout.", call_.signature->api));
    } else {
      object_to_type(parameter, type);
    }
  }

  void check_initial_value(const KernelParameter& parameter, const std::string& type) {
    const TemplateId id = split_template(type);
    call_.form = id.is("cub::NullType") ? "inclusive." : "exclusive.";
    const std::optional<std::string> element = element_for(parameter);
    if (id.is("cub::NullType") || !element) {
      return;
    }
    if (!id.is("cub::detail::InputValue") || id.arguments.size() != 2 || id.arguments[0] != *element) {
      object_to_type(parameter, id.arguments.empty() ? type : id.arguments[0]);
    } else if (id.arguments[1] != *element + "*") {
      object("The initial value is a FutureValue that is not read through a plain pointer.",
             "Use cub::FutureValue<T> with its default iterator, T*.");
    }
  }

  void check_integers(const KernelParameter& parameter, const std::string& iterator) {
    const std::optional<std::string> element = array_element(parameter, iterator);
    const int bits = integer_bits(element.value_or(""));
    if (!element) {
      return;
    }
    if (bits == 0 || (parameter.role == Role::lengths && bits != 32 && bits != 64)) {
      object(fmt::format("The type of the {} is not an integer of 32 or 64 bits.", parameter.name),
             fmt::format("Make the {} int or long.", parameter.name));
    } else if (const auto lengths = element_for(parameter);
               parameter.role == Role::like_lengths && lengths && integer_bits(*lengths) != bits) {
      object_to_type(parameter, *element);
    }
  }

  void check(const KernelParameter& parameter, const std::string& type) {
    const Role role = parameter.role;
    if (role == Role::lengths || role == Role::like_lengths || role == Role::run_count) {
      check_integers(parameter, type);
    } else if (role == Role::accumulator) {
      check_accumulator(parameter, type);
    } else if (role == Role::initial_value) {
      check_initial_value(parameter, type);
    } else if ((role == Role::offset && integer_bits(type) > 32) ||
               (role == Role::streaming && !split_template(type).is("cub::NullType"))) {
      call_.offset_bits = 64;
    } else if (role == Role::equality && type != "cuda::std::equal_to<void>") {
      object("The keys are not compared by cuda::std::equal_to<>.",
             fmt::format("Give the keys an operator==, and call {}.", call_.signature->api));
    } else if (role == Role::force_inclusive && type != "false") {
      call_.form = "inclusive.";
      object("The scan is inclusive and has an initial value.",
             "Fold the value into the first item, and call InclusiveScan.");
    } else if (role == Role::unset_flag && type != "false") {
      object(fmt::format("The call asks for {}.", parameter.name), "Do without it, or leave the call to CUB's policy.");
    } else if (role == Role::policy && call_.policy_arguments.empty()) {
      object("The call brings a policy of its own, or one from a CCCL that is not supported.",
             "Leave the policy to CUB, so that a row can take its place.");
    }
  }

  FoundCall& call_;
  std::vector<KernelParameter> parameters_;
  const Strings& types_;
  std::map<std::size_t, std::string> sources_; // the array that gave each argument its type
};

} // namespace

std::optional<FoundCall> read_call(std::string_view demangled) {
  const TemplateId kernel = split_template(source_spelling(demangled));
  if (kernel.arguments.empty()) {
    return std::nullopt;
  }
  // Primitives that share a kernel differ in their policies.
  const Chooser chooser = read_chooser(kernel.arguments[0]);
  FoundCall call{.rows = chooser.rows};
  for (const KernelSignature& signature : kernel_signatures()) {
    if (kernel.is(signature.kernel) && (call.signature == nullptr || chooser.is_stock_of(signature))) {
      call.signature = &signature;
    }
  }
  if (call.signature == nullptr) {
    return std::nullopt;
  }
  call.series = matching_series(*call.signature, chooser, kernel.arguments.size());
  if (call.series.empty()) {
    return std::nullopt;
  }
  if (chooser.is_stock_of(*call.signature)) {
    for (const std::string& type : chooser.id.arguments) {
      call.policy_arguments.push_back({type, contiguous_element(type).value_or("")});
    }
  }
  CallReader(call, parameters_in(*call.signature, *call.series.begin()), kernel.arguments).read();
  return call;
}

StockPolicy stock_policy(const FoundCall& call, const std::set<int>& series, Arch arch) {
  std::set<StockPolicy> answers;
  for (const int each : call.policy_arguments.empty() ? std::set<int>() : series) {
    answers.insert(call.signature->stock_policy({each, arch, call.policy_arguments}));
  }
  return answers.size() == 1 ? *answers.begin() : StockPolicy::unknown;
}

} // namespace primtune
