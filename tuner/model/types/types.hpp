// The element types and operators that workload names are made of.
#pragma once

#include "base/text.hpp"
#include "kernels/harness/common/arguments.hpp"

namespace primtune {

enum class ParameterKind { element, length, op };

// What a call has where a workload's name has constant_i32, counting_i32 or discarded_i32.
enum class IteratorKind { array, constant, counting, discarded };

struct IteratorArgument {
  IteratorKind kind = IteratorKind::array;
  std::string element;

  static IteratorArgument of(const std::string& argument);
  [[nodiscard]] std::string name() const;
  [[nodiscard]] std::string type() const; // in the headers and kernels
};

// Class rows are named like scan.any32.any: by the widths of their types, with any operator and in any form.
inline constexpr const char* any_argument = "any";
Strings class_arguments(ParameterKind kind, int widest);
bool is_class_argument(const std::string& argument);

const Strings& valid_arguments(ParameterKind kind);

// Its name here for what C++, CUDA, NumPy or PyTorch call it, in either case: int32_t, Int and i32 are all i32.
std::optional<std::string> built_in_argument(const std::string& written, ParameterKind kind);

// Of built-in types. Any other is no integer.
Member member_of(const std::string& type);
// Puts it behind the others, at its natural alignment.
void append_member(std::vector<Member>& members, Member member);
int bytes_of(const std::string& type);
bool is_integer(const std::string& type);

// Signed and unsigned integers of one width share a row: scan.u8.max gives scan.i8.max.
std::string canonical_name(const std::string& workload);

// An operator as the headers and kernels spell it, when it is applied to `type`.
std::string operator_type(const std::string& op, const std::string& type);

} // namespace primtune
