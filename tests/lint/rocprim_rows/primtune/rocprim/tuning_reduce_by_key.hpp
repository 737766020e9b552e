#pragma once

#include "any_call.hpp"

namespace primtune::reduce_by_key {
template <class... Key> using tunings = lint::rows<detail::reduce_by_key_knobs, Key...>;
} // namespace primtune::reduce_by_key
