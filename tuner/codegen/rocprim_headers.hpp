#pragma once

#include "base/files.hpp"
#include "codegen/rows.hpp"

namespace primtune {

// The data headers and the adapters for AMD's choices, without their banners. None if there are no choices.
FileTree render_rocprim_headers(const Choices& choices);

} // namespace primtune
