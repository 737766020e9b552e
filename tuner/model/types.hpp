// The element types and operators that workload names are made of.
#pragma once

#include "base/text.hpp"

#include <string>

namespace primtune {

enum class ParameterKind { element, length, op };

const Strings& valid_arguments(ParameterKind kind);

int bytes_of(const std::string& type);
bool is_integer(const std::string& type);

// Signed and unsigned integers of one width share a row: scan.u8.max gives scan.i8.max.
std::string canonical_name(const std::string& workload);

// An operator as the headers and kernels spell it, when it is applied to `type`.
std::string operator_type(const std::string& op, const std::string& type);

} // namespace primtune
