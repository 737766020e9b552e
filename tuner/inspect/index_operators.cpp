#include "inspect/call_reader.hpp"
#include "inspect/type_names.hpp"

namespace primtune {
namespace {

// The item of a cub::KeyValuePair<int, Item>, in any of the wrappers of CUB's initial values.
std::optional<std::string> indexed_item(const std::string& type) {
  TemplateId id = split_template(type);
  if (id.is("empty_problem_init_t") && !id.arguments.empty()) {
    id = split_template(id.arguments[0]);
  }
  const bool is_pair = id.is("cub::KeyValuePair") && id.arguments.size() == 2 && id.arguments[0] == "int";
  return is_pair ? std::optional(id.arguments[1]) : std::nullopt;
}

std::optional<std::string> indexed_iterator(const std::string& type) {
  const TemplateId id = split_template(type);
  const bool adds_index = id.is("cub::ArgIndexInputIterator") && id.arguments.size() == 3 && id.arguments[1] == "int";
  return adds_index ? std::optional(id.arguments[0]) : std::nullopt;
}

} // namespace

std::string index_operator(const KernelSignature& signature, const std::vector<GivenParameter>& given) {
  for (const auto& [parameter, type] : given) {
    for (const auto& [spelling, name] : signature.index_operators) {
      if (parameter.role == KernelParameter::Role::op && is_spelt(type, spelling)) {
        return name;
      }
    }
  }
  return "";
}

std::vector<GivenParameter> without_indices(std::vector<GivenParameter> given) {
  if (std::ranges::none_of(given, [](const GivenParameter& each) { return indexed_iterator(each.type).has_value(); })) {
    return given;
  }
  for (auto& [parameter, type] : given) {
    if (parameter.role != KernelParameter::Role::elements) {
      type = indexed_item(type).value_or(type);
    } else if (const auto item = indexed_item(contiguous_element(type).value_or(""))) {
      type = *item + "*";
    } else {
      type = indexed_iterator(type).value_or(type);
    }
  }
  return given;
}

} // namespace primtune
