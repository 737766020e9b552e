#include "inspect/type_names.hpp"

#include "inspect/mangled_names.hpp"

#include <array>
#include <cctype>

namespace primtune {
namespace {

std::string_view leading_identifier(std::string_view text) {
  return {text.begin(), std::ranges::find_if_not(text, is_identifier_character)};
}

bool is_inline_namespace(std::string_view name) {
  return name == "__cxx11" || (name.starts_with("__") && parse_integer(name.substr(2))) || parse_stamp(name);
}

// A local type's name holds that of its function, which may be operator< or operator,.
std::size_t token_length(std::string_view text) {
  constexpr std::array<std::string_view, 12> symbols{"<=>", "<<=", ">>=", "->*", "<<", ">>",
                                                     "<=",  ">=",  "->",  "<",   ">",  ","};
  const std::string_view word = leading_identifier(text);
  if (word != "operator") {
    return std::max<std::size_t>(word.size(), 1);
  }
  text.remove_prefix(word.size());
  const auto* symbol = std::ranges::find_if(symbols, [&](std::string_view each) { return text.starts_with(each); });
  return word.size() + (symbol == symbols.end() ? 0 : symbol->size());
}

std::optional<std::string> without_qualifiers(std::string element) {
  constexpr std::string_view constant = " const";
  if (element.ends_with(constant)) {
    element.resize(element.size() - constant.size());
  }
  return element.empty() || element.ends_with(" volatile") ? std::nullopt : std::optional(element);
}

std::string snake_case(std::string_view text) {
  std::string name;
  unsigned char previous = 0;
  for (const char character : text) {
    const auto letter = static_cast<unsigned char>(character);
    const bool begins_word = std::isalnum(previous) == 0 || (std::islower(previous) != 0 && std::isupper(letter) != 0);
    if (std::isalnum(letter) != 0) {
      name += begins_word && !name.empty() ? "_" : "";
      name += static_cast<char>(std::tolower(letter));
    }
    previous = letter;
  }
  return name;
}

std::string unqualified(const std::string& name) { return name.substr(name.rfind(':') + 1); }

} // namespace

std::string source_spelling(std::string_view demangled) {
  std::string text;
  while (!demangled.empty()) {
    const std::string_view word = leading_identifier(demangled);
    std::size_t length = std::max<std::size_t>(word.size(), 1);
    // nvcc puts a file's static functions in a namespace that it names after the file, but not in every kernel's name.
    const bool is_unwritten = word.starts_with("_INTERNAL_") || (text.ends_with("::") && is_inline_namespace(word));
    if (is_unwritten && demangled.substr(word.size()).starts_with("::")) {
      length = word.size() + 2;
    } else if (demangled.starts_with("[abi:")) {
      length = std::min(demangled.find(']'), demangled.size() - 1) + 1;
    } else if (!text.ends_with('>') || text.ends_with("operator>") || !demangled.starts_with(" >")) {
      text += demangled.substr(0, length);
    }
    demangled.remove_prefix(length);
  }
  return text;
}

bool TemplateId::is(std::string_view qualified) const {
  return name == qualified || name.ends_with("::" + std::string(qualified));
}

TemplateId split_template(std::string_view type) {
  TemplateId id;
  int angles = 0;
  int others = 0; // within these, an angle bracket may be a comparison
  std::size_t begin = 0;
  for (std::size_t at = 0; at < type.size(); at += token_length(type.substr(at))) {
    const char character = type[at];
    others += character == '(' || character == '[' || character == '{' ? 1 : 0;
    others -= character == ')' || character == ']' || character == '}' ? 1 : 0;
    if (others != 0) {
      continue;
    }
    angles += character == '<' ? 1 : 0;
    if (character == '<' && angles == 1) {
      id.name = type.substr(0, at);
      begin = at + 1;
    } else if (angles == 1 && (character == ',' || character == '>')) {
      id.arguments.push_back(trim(type.substr(begin, at - begin)));
      begin = at + 1;
    }
    if (character == '>' && angles == 1) {
      id.tail = type.substr(at + 1);
      return id;
    }
    angles -= character == '>' && angles > 0 ? 1 : 0;
  }
  return {.name = std::string(type)};
}

bool is_spelt(const std::string& argument, std::string_view spelling) {
  if (argument == "false" || argument == "true") {
    return spelling == (argument == "true" ? "1" : "0");
  }
  // An enumerator is printed as a cast.
  if (argument.starts_with('(') && argument.substr(argument.rfind(')') + 1) == spelling) {
    return true;
  }
  const TemplateId id = split_template(argument);
  return TemplateId{argument}.is(spelling) || (id.tail.empty() && id.is(spelling));
}

std::optional<std::string> contiguous_element(const std::string& iterator) {
  constexpr int most_wrappers = 4;
  std::string type = iterator;
  for (int depth = 0; depth < most_wrappers; ++depth) {
    if (type.ends_with('*')) {
      return without_qualifiers(type.substr(0, type.size() - 1));
    }
    const TemplateId id = split_template(type);
    if (id.arguments.empty() || !id.tail.empty()) {
      break;
    }
    if (id.is("thrust::device_ptr") || id.is("thrust::pointer")) {
      return without_qualifiers(id.arguments[0]);
    }
    if (!id.is("thrust::detail::normal_iterator") && !id.is("thrust::detail::tagged_iterator") &&
        !id.is("__gnu_cxx::__normal_iterator") && !id.is("std::__wrap_iter")) {
      break;
    }
    type = id.arguments[0];
  }
  return std::nullopt;
}

std::optional<std::string> element_name(const std::string& type) {
  static const std::map<std::string, std::string> names{{"char", "i8"},
                                                        {"signed char", "i8"},
                                                        {"unsigned char", "u8"},
                                                        {"char8_t", "u8"},
                                                        {"short", "i16"},
                                                        {"unsigned short", "u16"},
                                                        {"char16_t", "u16"},
                                                        {"int", "i32"},
                                                        {"wchar_t", "i32"},
                                                        {"unsigned int", "u32"},
                                                        {"char32_t", "u32"},
                                                        {"long", "i64"},
                                                        {"long long", "i64"},
                                                        {"unsigned long", "u64"},
                                                        {"unsigned long long", "u64"},
                                                        {"__int128", "i128"},
                                                        {"unsigned __int128", "u128"},
                                                        {"__half", "f16"},
                                                        {"__nv_bfloat16", "bf16"},
                                                        {"float", "f32"},
                                                        {"double", "f64"}};
  const auto found = names.find(type);
  return found == names.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::string> operator_name(const std::string& op, const std::string& type) {
  const std::map<std::string, std::string> names{{"cuda::std::plus<void>", "sum"},
                                                 {"cuda::maximum<void>", "max"},
                                                 {"cuda::minimum<void>", "min"},
                                                 {"std::plus<" + type + ">", "std_plus"}};
  const auto found = names.find(op);
  return found == names.end() ? std::nullopt : std::optional(found->second);
}

std::string first_lambda(std::string_view types) {
  const std::size_t lambda = types.find("::{lambda");
  const std::size_t number = types.find('#', lambda);
  if (number == std::string_view::npos) {
    return "";
  }
  // The function's name comes before its template arguments, its parameters and any qualifier.
  std::size_t end = types.substr(0, lambda).ends_with(" const") ? lambda - 6 : lambda;
  for (int depth = 0; end > 0 && (depth > 0 || types[end - 1] == ')' || types[end - 1] == '>'); --end) {
    depth += types[end - 1] == ')' || types[end - 1] == '>' ? 1 : 0;
    depth -= types[end - 1] == '(' || types[end - 1] == '<' ? 1 : 0;
  }
  std::size_t begin = end;
  while (begin > 0 && is_identifier_character(types[begin - 1])) {
    --begin;
  }
  return std::string(types.substr(begin, end - begin)) + "#" +
         std::string(leading_identifier(types.substr(number + 1)));
}

std::optional<std::string> why_unnameable(const std::string& type) {
  constexpr std::size_t longest_name = 1024;
  static const std::vector<std::pair<std::string, std::string>> marks{
      {"{lambda", "a lambda"},
      {"__nv_dl_wrapper_t<", "a lambda"},
      {"__nv_hdl_wrapper_t<", "a lambda"},
      {"{unnamed type", "a type with no name"},
      {"(anonymous namespace)", "in an anonymous namespace"},
      {")::", "local to a function"},
      {") const::", "local to a function"},

      {"(*)(", "a function pointer"}};
  for (const auto& [mark, cause] : marks) {
    if (type.find(mark) != std::string::npos) {
      return cause;
    }
  }
  // The demangler gives main no parameters.
  if (type.starts_with("main::") || type.find("<main::") != std::string::npos ||
      type.find(" main::") != std::string::npos) {
    return "local to a function";
  }
  return type.size() > longest_name ? std::optional<std::string>("too long a name to write out") : std::nullopt;
}

std::string suggested_name(const std::string& type) {
  constexpr std::size_t longest_name = 40;
  const TemplateId id = split_template(type);
  std::string words = unqualified(id.name);
  for (const std::string& argument : id.arguments) {
    const TemplateId inner = split_template(argument);
    words += " " + element_name(argument).value_or(argument == "void" ? "" : unqualified(inner.name));
    for (const std::string& innermost : inner.arguments) {
      words += " " + element_name(innermost).value_or("");
    }
  }
  const std::string name = snake_case(words + " " + id.tail).substr(0, longest_name);
  return name.empty() || std::isalpha(static_cast<unsigned char>(name[0])) == 0 ? "type" + name : name;
}

std::string abridged(std::string_view text) {
  constexpr std::size_t longest_text = 160;
  return text.size() <= longest_text ? std::string(text) : std::string(text.substr(0, longest_text)) + "...";
}

} // namespace primtune
