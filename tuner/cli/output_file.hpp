// Writing to the path that a user gives with -o or --changes.
#pragma once

#include "cli/command.hpp"

namespace primtune {

// "-" or an empty path is standard output. A device, a pipe or one of this process's open streams is written to where
// it stands. Any other file is replaced in one step, unless it is read-only, a database or an input.
void write_output_file(const Arguments& arguments, const fs::path& path, std::string_view contents);

// The same for an export or a report that holds no results. It says why there are none, and refuses to replace a file
// that holds anything else.
void write_output_without_results(const Arguments& arguments, std::string_view contents, std::string_view why);

} // namespace primtune
