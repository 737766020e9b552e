#include "model/types/types.hpp"

#include <algorithm>

namespace primtune {

namespace {

const std::map<IteratorKind, std::string>& iterator_names() {
  static const std::map<IteratorKind, std::string> names{{IteratorKind::constant, "constant"},
                                                         {IteratorKind::counting, "counting"},
                                                         {IteratorKind::discarded, "discarded"}};
  return names;
}

} // namespace

IteratorArgument IteratorArgument::of(const std::string& argument) {
  for (const auto& [kind, name] : iterator_names()) {
    const Strings& elements =
        valid_arguments(kind == IteratorKind::discarded ? ParameterKind::element : ParameterKind::length);
    if (argument.starts_with(name + "_") && std::ranges::count(elements, argument.substr(name.size() + 1)) != 0) {
      return {kind, argument.substr(name.size() + 1)};
    }
  }
  return {IteratorKind::array, argument};
}

std::string IteratorArgument::name() const {
  return kind == IteratorKind::array ? element : iterator_names().at(kind) + "_" + element;
}

std::string IteratorArgument::type() const {
  return kind == IteratorKind::array ? element : iterator_names().at(kind) + "<" + element + ">";
}

Strings class_arguments(ParameterKind kind, int widest) {
  Strings names;
  for (int bytes = kind == ParameterKind::length ? 4 : 1; bytes <= widest; bytes *= 2) {
    names.push_back(any_argument + std::to_string(8 * bytes));
  }
  return kind == ParameterKind::op ? Strings{any_argument} : names;
}

bool is_class_argument(const std::string& argument) {
  static const Strings names = class_arguments(ParameterKind::element, max_element_bytes);
  return std::ranges::count(names, argument) != 0;
}

const Strings& valid_arguments(ParameterKind kind) {
  static const Strings elements{"i8",  "i16", "i32",  "i64", "i128", "u8",  "u16",
                                "u32", "u64", "u128", "f16", "bf16", "f32", "f64"};
  static const Strings lengths{"i32", "i64", "u32", "u64"};
  static const Strings operators{"sum", "max", "min", "std_plus"};
  if (kind == ParameterKind::element) {
    return elements;
  }
  return kind == ParameterKind::length ? lengths : operators;
}

std::optional<std::string> built_in_argument(const std::string& written, ParameterKind kind) {
  static const std::map<std::string, Strings> other_names{
      {"i8", {"int8", "char", "signed char"}},
      {"i16", {"int16", "short"}},
      {"i32", {"int32", "int"}},
      {"i64", {"int64", "long", "long long", "ptrdiff"}},
      {"i128", {"int128", "__int128"}},
      {"u8", {"uint8", "unsigned char"}},
      {"u16", {"uint16", "unsigned short"}},
      {"u32", {"uint32", "unsigned", "unsigned int", "uint"}},
      {"u64", {"uint64", "unsigned long", "unsigned long long", "size"}},
      {"u128", {"uint128", "__uint128", "unsigned __int128"}},
      {"f16", {"float16", "fp16", "half", "__half"}},
      {"bf16", {"bfloat16", "__nv_bfloat16", "nv_bfloat16"}},
      {"f32", {"float32", "fp32", "float"}},
      {"f64", {"float64", "fp64", "double"}},
      {"max", {"maximum"}},
      {"min", {"minimum"}}};
  std::string name = lower(trim(written));
  if (name == "std::plus") {
    name = "std_plus";
  }
  name.erase(0, name.starts_with("std::") ? 5 : 0);
  name.resize(name.size() - (name.ends_with("_t") ? 2 : 0));
  for (const std::string& valid : valid_arguments(kind)) {
    if (name == valid || (other_names.contains(valid) && std::ranges::count(other_names.at(valid), name) != 0)) {
      return valid;
    }
  }
  return std::nullopt;
}

int bytes_of(const std::string& type) { return std::stoi(type.substr(type.find_first_of("0123456789"))) / 8; }

bool is_integer(const std::string& type) {
  return (type.starts_with('i') || type.starts_with('u')) &&
         std::ranges::count(valid_arguments(ParameterKind::element), type) != 0;
}

Member member_of(const std::string& type) {
  static const std::map<std::string, Scalar> reals{
      {"f16", Scalar::f16}, {"bf16", Scalar::bf16}, {"f32", Scalar::f32}, {"f64", Scalar::f64}};
  return {0, bytes_of(type), is_integer(type) ? Scalar::integer : reals.at(type)};
}

void append_member(std::vector<Member>& members, Member member) {
  const int end = members.empty() ? 0 : members.back().offset + members.back().bytes;
  member.offset = (end + member.bytes - 1) / member.bytes * member.bytes;
  members.push_back(member);
}

std::string canonical_name(const std::string& workload) {
  Strings parts = split(workload, '.');
  for (std::string& part : parts) {
    if (IteratorArgument argument = IteratorArgument::of(part); is_integer(argument.element)) {
      argument.element[0] = 'i';
      part = argument.name();
    }
  }
  return join(parts, ".");
}

std::string operator_type(const std::string& op, const std::string& type) {
  if (op == "std_plus") {
    return "std_plus<" + type + ">";
  }
  return op == "max" || op == "min" ? op + "imum" : op;
}

} // namespace primtune
