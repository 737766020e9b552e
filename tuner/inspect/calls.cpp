#include "inspect/calls.hpp"

#include "inspect/call_reader.hpp"
#include "inspect/mangled_names.hpp"
#include "inspect/rows/known_types.hpp"
#include "inspect/type_names.hpp"
#include "model/implementation.hpp"

namespace primtune {
namespace {

// What is left of a kernel's first argument without the wrappers of primtune and of CUB's public API.
struct Chooser {
  TemplateId id;
  std::set<Arch> rows;

  [[nodiscard]] bool is(const std::string& name) const { return id.is("cub::detail::" + name); }
  [[nodiscard]] bool is_stock_of(const KernelSignature& signature) const {
    return id.arguments.size() >= signature.policy_arguments &&
           std::ranges::any_of(signature.choosers, [&](const auto& chooser) { return is(chooser.second); });
  }
};

// Every kind of row has a name that ends in "row", and the architecture as its first argument.
std::set<Arch> row_architectures(std::string_view policy) {
  constexpr std::string_view scope = "primtune::detail::";
  std::set<Arch> rows;
  for (std::size_t at = policy.find(scope); at != std::string_view::npos; at = policy.find(scope)) {
    policy.remove_prefix(at + scope.size());
    const std::string_view name(policy.begin(), std::ranges::find_if_not(policy, is_identifier_character));
    if (!name.ends_with("row") || !policy.substr(name.size()).starts_with('<')) {
      continue;
    }
    const std::string_view digits = policy.substr(name.size() + 1, 5);
    if (const auto arch = parse_integer(digits.substr(0, digits.find(','))); arch && *arch >= 100) {
      rows.insert(Arch{static_cast<int>(*arch / 10)});
    }
  }
  return rows;
}

Chooser read_chooser(const std::string& policy) {
  Chooser chooser{split_template(policy), row_architectures(policy)};
  for (const std::string_view wrapper :
       {"primtune::detail::max_policy", "primtune::detail::overlay", "primtune::detail::selector",
        "__policy_selector_adapter", "select::policy_selector_from_hub", "primtune::detail::hub"}) {
    if (chooser.id.is(wrapper) && !chooser.id.arguments.empty()) {
      chooser.id = split_template(chooser.id.arguments[0]);
    }
  }
  return chooser;
}

std::set<int> matching_series(const KernelSignature& signature, const Chooser& chooser, std::size_t arguments) {
  std::set<int> matching;
  for (const int series : default_platform()->known_series) {
    if (signature.parameters_in(series).size() == arguments &&
        (!chooser.is_stock_of(signature) || chooser.is(signature.chooser_in(series)))) {
      matching.insert(series);
    }
  }
  return matching;
}

const OtherCall* other_call(const KernelSignature& signature, const std::vector<GivenParameter>& given) {
  for (const CallWithSameKernel& other : signature.same_kernel) {
    for (const GivenParameter& each : given) {
      const auto is_given = [&](const std::string& value) { return is_spelt(each.type, value); };
      if (each.parameter.name == other.parameter && (other.when.empty() ? std::ranges::none_of(other.unless, is_given)
                                                                        : std::ranges::any_of(other.when, is_given))) {
        return &other.call;
      }
    }
  }
  return nullptr;
}

// Thrust's default equality is typed for the keys, and so tells what their iterator may not.
std::string thrusts_key(const NamedTypes& types, const std::string& keys) {
  const TemplateId equality = split_template(types.at("equality"));
  const bool is_typed = (equality.is("std::equal_to") || equality.is("thrust::equal_to")) &&
                        equality.arguments.size() == 1 && equality.arguments[0] != "void";
  return known_value_type(keys).value_or(is_typed ? equality.arguments[0] : "");
}

} // namespace

Obstacle FoundCall::all_obstacles() const {
  Strings remedies;
  for (const Obstacle& obstacle : obstacles) {
    if (std::ranges::count(remedies, obstacle.remedy) == 0) {
      remedies.push_back(obstacle.remedy);
    }
  }
  return {join(mapped(obstacles, &Obstacle::reason), " "), join(remedies, " ")};
}

std::optional<FoundCall> read_call(std::string_view demangled, const std::string& from_helper) {
  const TemplateId kernel = split_template(source_spelling(demangled));
  if (kernel.arguments.empty()) {
    return std::nullopt;
  }
  // Operations that share a kernel differ in their policies.
  const Chooser chooser = read_chooser(kernel.arguments[0]);
  FoundCall call{.rows = chooser.rows};
  for (const KernelSignature& signature : kernel_signatures()) {
    const bool may_be_its =
        kernel.is(signature.kernel) && (signature.is_its_call == nullptr || signature.is_its_call(kernel.arguments));
    if (may_be_its && (call.signature == nullptr || chooser.is_stock_of(signature))) {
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
    const bool are_iterators =
        call.signature->selector_takes_iterators && *call.series.begin() >= first_series_with_selectors;
    for (std::size_t i = 0; i < call.signature->policy_names.size(); ++i) {
      const std::string& type = chooser.id.arguments[i];
      call.types[call.signature->policy_names[i]] = are_iterators ? known_value_type(type).value_or("") : type;
    }
  }
  std::vector<GivenParameter> given;
  for (const KernelParameter& parameter : call.signature->parameters_in(*call.series.begin())) {
    given.push_back({parameter, kernel.arguments[given.size()]});
    call.is_helper |= parameter.role == KernelParameter::Role::helper_flag && is_spelt(given.back().type, "1");
  }
  if (!from_helper.empty()) {
    given.push_back({call.signature->helper_argument.parameter, from_helper});
  }
  call.other = other_call(*call.signature, given);
  read_parameters(call, given);
  return call;
}

std::optional<FoundCall> read_thrusts_call(const KernelSignature& signature, std::string_view demangled) {
  const Strings arguments = split_template(source_spelling(demangled)).arguments;
  if (arguments.empty() || arguments.size() != signature.thrust_parameters.size()) {
    return std::nullopt;
  }
  std::vector<GivenParameter> given;
  for (const KernelParameter& parameter : signature.thrust_parameters) {
    given.push_back({parameter, arguments[given.size()]});
    if (const TemplateId state = split_template(given.back().type);
        parameter.role == KernelParameter::Role::tile_state) {
      given.back().type = state.arguments.empty() ? "" : state.arguments[0];
    }
  }
  const std::vector<int>& known = default_platform()->known_series;
  FoundCall call{.signature = &signature,
                 .is_thrusts = true,
                 .offset_bits = 8 * Form{signature.operation->other_api.value_or(OtherApi{}).form}.offset_bytes(),
                 .series = {known.begin(), known.end()}};
  read_parameters(call, given);
  call.types["key"] = thrusts_key(call.types, given.at(1).type);
  for (const auto& [name, type] : signature.thrust_replacements) {
    call.types[name] = type;
  }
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
