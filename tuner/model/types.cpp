#include "model/types.hpp"

namespace primtune {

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

int bytes_of(const std::string& type) { return std::stoi(type.substr(type.find_first_of("0123456789"))) / 8; }

bool is_integer(const std::string& type) { return type.starts_with('i') || type.starts_with('u'); }

std::string canonical_name(const std::string& workload) {
  std::string name = workload;
  for (std::size_t at = name.find(".u"); at != std::string::npos; at = name.find(".u", at)) {
    name[at + 1] = 'i';
  }
  return name;
}

std::string operator_type(const std::string& op, const std::string& type) {
  if (op == "std_plus") {
    return "std_plus<" + type + ">";
  }
  return op == "sum" ? op : op + "imum";
}

} // namespace primtune
