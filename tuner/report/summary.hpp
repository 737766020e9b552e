#pragma once

#include "select/selection.hpp"

namespace primtune {

// For each architecture, version of the library and kind of build: how many workloads gain, by how much on the whole,
// and which gain most.
std::string gains_summary(const Selections& selections);

} // namespace primtune
