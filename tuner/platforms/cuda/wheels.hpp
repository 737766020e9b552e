// Where pip puts NVIDIA's wheels.
#pragma once

#include "base/files/files.hpp"

namespace primtune {

// Lists the folders named `nvidia` on Python's path, between colons. The Python package's commands set it.
inline constexpr const char* wheels_variable = "PRIMTUNE_WHEELS";

std::vector<fs::path> listed_wheel_folders();

// For each major version of CUDA in these folders, the newest first, the directories that hold its lib/ and include/.
// From CUDA 13 a folder has one, such as cu13. CUDA 12 has one for each wheel.
std::vector<std::vector<fs::path>> wheel_prefixes(const std::vector<fs::path>& folders);

} // namespace primtune
