// Reading C++ types as the demangler prints them. Nothing here recurses, so no depth of nesting does harm.
#pragma once

#include "base/text.hpp"

namespace primtune {

// As source code would spell it: without inline namespaces and ABI tags.
std::string source_spelling(std::string_view demangled);

// a::b<c, d<e>>::f is {"a::b", {"c", "d<e>"}, "::f"}. With no brackets, or unmatched ones, all of it is the name.
struct TemplateId {
  std::string name;
  Strings arguments;
  std::string tail;

  // Whether this is `qualified`, in any wrapping namespace.
  [[nodiscard]] bool is(std::string_view qualified) const;
};

TemplateId split_template(std::string_view type);

// Whether a template argument is this type, an instance of this template, or a flag or enumerator with this number.
bool is_spelt(const std::string& argument, std::string_view spelling);

// The element type of a pointer, or of one of the iterators that Thrust unwraps to a pointer.
std::optional<std::string> contiguous_element(const std::string& iterator);

// What workload names call a built-in type, as in "u64".
std::optional<std::string> element_name(const std::string& type);
// The same for an operator that is applied to `type`.
std::optional<std::string> operator_name(const std::string& op, const std::string& type);

// What keeps a header from naming a type, as in "a lambda".
std::optional<std::string> why_unnameable(const std::string& type);

// The function and the number of the first lambda among some types, as in "count#2". It is empty if there is none.
std::string first_lambda(std::string_view types);

// A lower-case identifier: geo::SaturatingSum<int, 20> gives saturating_sum_i32_20.
std::string suggested_name(const std::string& type);

// Cut to a length that a person would read.
std::string abridged(std::string_view text);

} // namespace primtune
