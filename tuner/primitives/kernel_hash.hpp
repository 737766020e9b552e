#pragma once

#include "model/kernel_sources.hpp"
#include "model/primitive.hpp"

namespace primtune {

// The device code that a primitive's results depend on: what its description names, and all that no description does.
FileTree sources_of(const Primitive& primitive);

// Their digest, which each of its records holds.
const std::string& kernel_hash(const Primitive& primitive);

} // namespace primtune
