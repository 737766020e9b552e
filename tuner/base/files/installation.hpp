#pragma once

#include "base/files/files.hpp"

namespace primtune {

// The end of a sentence about a file to import: ", such as the shipped PATH", where PATH is an export that came with
// this program, whether that is installed or in a checkout's build. Empty if there is none.
std::string such_as_shipped_results(const fs::path& program = "/proc/self/exe");

} // namespace primtune
