#pragma once

#include "base/files/files.hpp"

namespace primtune {

// A file or directory that came with this program: `installed` below its prefix, or else `in_checkout` below the
// checkout above its build directory. An empty `in_checkout` is for what only an installation has.
std::optional<fs::path> find_shipped(const fs::path& installed, const fs::path& in_checkout = {},
                                     const fs::path& program = "/proc/self/exe");

// The end of a sentence about a file to import: ", such as the shipped PATH", where PATH is an export that came with
// this program, whether that is installed or in a checkout's build. Empty if there is none.
std::string such_as_shipped_results(const fs::path& program = "/proc/self/exe");

} // namespace primtune
