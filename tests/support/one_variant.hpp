#pragma once

#include "compile/builder.hpp"

namespace primtune::testing {

// For this very call, without the other stand-ins of its panel and without stock, which take far longer to build.
inline Build build_one_variant(Builder& builder, const Call& call, const Candidate& candidate) {
  Build build{.outcome = Outcome::pruned};
  builder.variants({call}, *candidate.implementation, {candidate.policy}, 1, RuntimeAxes::compiled_in,
                   [&](std::size_t /*index*/, const Variant& variant) { build = variant.build; });
  return build;
}

} // namespace primtune::testing
