#pragma once

#include "model/space.hpp"

namespace primtune {

// The integer arguments of each `facts` template in a binary's symbols.
std::vector<std::vector<int>> numbers_named_in(const std::string& binary);

// What a JIT-compiled variant says of itself.
struct VariantFacts {
  Policy policy;
  int shared_bytes = 0;
};

// What each primtune::facts<shared bytes, values...> in a binary's symbols says, for a space of this many axes.
std::vector<VariantFacts> facts_named_in(const std::string& binary, std::size_t axes);

} // namespace primtune
