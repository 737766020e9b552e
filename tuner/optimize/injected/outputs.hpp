// Whether a candidate's output is stock's, but for rounding.
#pragma once

#include "kernels/include/primtune/trial/offer.hpp"

#include <optional>
#include <span>

namespace primtune::injected {

// The place of the first element that is not. A number's rounding is judged against the largest in `expected`, since a
// sum that cancels keeps the error of its larger parts.
std::optional<std::size_t> first_difference(const trial::Output& output, std::span<const unsigned char> expected,
                                            std::span<const unsigned char> found);

} // namespace primtune::injected
