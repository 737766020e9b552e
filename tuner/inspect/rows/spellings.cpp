#include "inspect/rows/spellings.hpp"

#include "inspect/kernel_signatures.hpp"
#include "inspect/type_names.hpp"

namespace primtune {

int integer_bits(const std::string& type) {
  const std::optional<std::string> name = element_name(type);
  return name && is_integer(*name) ? 8 * bytes_of(*name) : 0;
}

bool is_number(const std::string& type) { return type == "bool" || element_name(type); }

std::string untyped(const std::string& function, const std::string& operand) {
  static const std::map<std::string, std::string> scopes{
      {"plus", "cuda::std::"}, {"equal_to", "cuda::std::"}, {"maximum", "cuda::"}, {"minimum", "cuda::"}};
  const TemplateId id = split_template(function);
  if (id.tail.empty() && (id.arguments == Strings{operand} || id.arguments == Strings{"void"})) {
    for (const auto& [name, scope] : scopes) {
      if (id.name == scope + name || id.is("thrust::" + name)) {
        return scope + name + "<void>";
      }
    }
  }
  return function;
}

bool is_identity(const std::string& function) {
  return function == "cuda::std::identity" || function == "cuda::std::__identity";
}

std::string unwrapped(const std::string& function) {
  const TemplateId id = split_template(function);
  return id.is("thrust::detail::wrapped_function") && !id.arguments.empty() ? id.arguments[0] : function;
}

std::optional<IteratorArgument> iterator_without_memory(const std::string& iterator) {
  static const std::map<std::string, IteratorKind> kinds{{"thrust::constant_iterator", IteratorKind::constant},
                                                         {"cuda::constant_iterator", IteratorKind::constant},
                                                         {"thrust::counting_iterator", IteratorKind::counting},
                                                         {"thrust::discard_iterator", IteratorKind::discarded}};
  const TemplateId id = split_template(iterator);
  for (const auto& [name, kind] : kinds) {
    if (id.is(name) && id.tail.empty() && !id.arguments.empty()) {
      return IteratorArgument{kind, id.arguments[0]};
    }
  }
  return std::nullopt;
}

bool counts_items(const NamedTypes& call) {
  const std::optional<IteratorArgument> values = iterator_without_memory(call.at("values"));
  const std::string& total = call.at("accumulator");
  const std::string op = operator_name(untyped(call.at("operator"), total), total).value_or("");
  return values && values->kind == IteratorKind::constant && integer_bits(total) != 0 &&
         (op == "sum" || op == "std_plus");
}

} // namespace primtune
