// Results as JSON with one record to a line, so that version control shows what changed.
#pragma once

#include "model/records.hpp"

namespace primtune {

// `compact` leaves out the trials' raw samples. A decision always keeps its comparison.
std::string write_export(const std::vector<Results>& results, bool compact);

// Checks the form of the file, its numbers and its samples, but not its text. Throws an Error that names `file_name`
// and the place. If `text` is not JSON, that file is looked at to say what it is.
std::vector<Results> read_export(const std::string& text, const std::string& file_name);

} // namespace primtune
