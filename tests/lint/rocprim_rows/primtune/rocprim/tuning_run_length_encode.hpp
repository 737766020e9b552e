#pragma once

#include "any_call.hpp"

namespace primtune::encode {
template <class... Key> using tunings = lint::rows<detail::encode_knobs, Key...>;
} // namespace primtune::encode
