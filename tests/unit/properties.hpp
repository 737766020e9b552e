#pragma once

#include <rapidcheck.h>

#include <cstdlib>

namespace primtune::testing {

// RapidCheck reads its seed once, from the environment, where RC_PARAMS overrides this one.
template <class Property> bool always(Property property) {
  setenv("RC_PARAMS", "seed=1", 0); // NOLINT(concurrency-mt-unsafe)
  return rc::check(property);
}

// Evenly, where RapidCheck would start with small numbers.
inline std::size_t index_below(std::size_t limit) {
  return *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, limit));
}

} // namespace primtune::testing
