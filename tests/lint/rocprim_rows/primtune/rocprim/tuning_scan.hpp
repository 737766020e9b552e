#pragma once

#include "any_call.hpp"

namespace primtune::scan {
template <class... Key> using tunings = lint::rows<detail::scan_knobs, Key...>;
template <class T, class Op, class Form>
using gfx90a_config = detail::config_t<detail::scan_knobs, detail::if_t<detail::is_same<T, i32>, lint::tuning<>, void>>;
} // namespace primtune::scan
