// The many ways to write one call, as kernels/include/primtune/detail/spelling has them.
#pragma once

#include "model/types/types.hpp"

namespace primtune {

// 0 for any other type.
int integer_bits(const std::string& type);

bool is_number(const std::string& type);

// A functor of CCCL's that takes just `operand`, in the form that takes any. Any other stays as it is.
std::string untyped(const std::string& function, const std::string& operand);

bool is_identity(const std::string& function);

// A program's function, without the wrapper that Thrust may put around it.
std::string unwrapped(const std::string& function);

// Its element is as C++ spells it. Nothing, unless it is a constant, counting or discard iterator that rows know.
std::optional<IteratorArgument> iterator_without_memory(const std::string& iterator);

} // namespace primtune
