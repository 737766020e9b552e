// The row of a native workload: a kernel for each of up to three ranges of the item count.
#pragma once

#include "model/space.hpp"

namespace primtune {

inline constexpr std::size_t max_size_classes = 3;

struct SizeClass {
  enum class Kernel { stock, cub, native };

  int from = 0; // items
  Kernel kernel = Kernel::stock;
  Policy policy; // in that kernel's space; empty for stock

  bool operator==(const SizeClass&) const = default;
};

// Ascending, and the first is from 0.
using SizeClasses = std::vector<SizeClass>;

std::string name_of(SizeClass::Kernel kernel);

// Classes go through the engine as one Policy. That of a lone native kernel is just its own values, which is what a
// search and the JIT deal in.
Policy as_policy(const SizeClasses& classes);
SizeClasses classes_of(const Policy& policy);
bool is_one_kernel(const Policy& policy);

// "native threads=128 ...; from=1048576 cub threads=256 ...; from=16777216 stock"
std::string format_classes(const SizeClasses& classes, const Space& native, const Space& cub);
SizeClasses parse_classes(const std::string& text, const Space& native, const Space& cub);

} // namespace primtune
