// Whether a file of keys or values may be read as bare elements.
#pragma once

#include "base/files/files.hpp"

#include <cstdint>

namespace primtune {

// Throws an Error that names what the file is, if that is surely something else. `start` is its first `judged_bytes`.
void require_raw_data(const fs::path& file, std::string_view start, std::uint64_t element_bytes);

} // namespace primtune
