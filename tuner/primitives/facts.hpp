#pragma once

#include "model/primitive.hpp"

namespace primtune {

// What each primtune::facts<shared bytes, values...> in a binary's symbols says, for a space of this many axes.
std::vector<VariantFacts> facts_named_in(const std::string& binary, std::size_t axes);

} // namespace primtune
