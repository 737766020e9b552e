// A short cut past the JSON library, which would take half the time of reading a large database.
#pragma once

#include "model/records.hpp"

#include <optional>
#include <string_view>

namespace primtune {

// Reads the exact text that dump() gives for cells with the standard run lengths. Any other text gives nothing, valid
// or not, and is left to the library. The values are not checked.
std::optional<Samples> read_as_dumped(std::string_view text);

} // namespace primtune
