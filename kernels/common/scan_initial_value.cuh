#pragma once

#include "types.cuh"

namespace primtune {

// What exclusive scans start from. It is no identity, so dropping it shows, and it soon gives way to the input.
template <class T, class Op>
inline constexpr float scan_initial_value = !detail::is_same<Op, minimum> ? 3
                                            : sizeof(T) <= 2              ? 117
                                                                          : 8388605;

} // namespace primtune
