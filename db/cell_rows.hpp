// A cell's samples as an export has them: an array, whose columns are named once for the file. A summary follows them.
#pragma once

#include "model/json.hpp"

namespace primtune {

const Strings& cell_columns();

nlohmann::json samples_to_rows(const Samples& samples);
Samples samples_from_rows(const nlohmann::json& rows);

} // namespace primtune
