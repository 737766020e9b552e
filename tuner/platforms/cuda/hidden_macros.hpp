#pragma once

#include "base/files/files.hpp"

namespace primtune {

// The two headers that hide and then restore any macro of the consumer's that is named like a word in `headers`.
// Xlib defines Status, and a program's own types.h may define u32.
FileTree render_macro_guards(const FileTree& headers);

} // namespace primtune
