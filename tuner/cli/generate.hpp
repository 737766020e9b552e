#pragma once

#include "cli/command.hpp"
#include "codegen/output.hpp"

namespace primtune {

// Writes the headers, or with --check compares them, and says what it did.
ExitStatus update_headers(const Arguments& arguments, const std::vector<Sourced<Decision>>& decisions);

} // namespace primtune
