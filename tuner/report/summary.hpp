#pragma once

#include "codegen/panel.hpp"

namespace primtune {

// For each architecture, version of the library and kind of build: how many workloads gain, by how much on the whole,
// and which gain most.
std::string gains_summary(const Panels& panels);

} // namespace primtune
