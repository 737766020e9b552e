// A cell's samples as an export has them from format 2: an array, whose columns are named once for the file.
#pragma once

#include "base/text.hpp"
#include "db/samples.hpp"

namespace primtune {

Strings cell_columns(int format_version);

// In the newest format.
nlohmann::json samples_to_rows(const Samples& samples);

ReadCell cell_reader(int format_version);

} // namespace primtune
