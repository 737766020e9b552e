#pragma once

#include "base/files.hpp"
#include "model/arch.hpp"

namespace primtune {

// A folder among the sources that stands in for the standard library where a user's header is compiled by NVRTC.
inline constexpr const char* user_stand_ins = "cub/user/stand_ins";

// The device code that primtune supplies for a vendor's GPUs, by its path in an include root.
FileTree kernel_sources(Vendor vendor);

std::string hash_sources(const FileTree& sources);

} // namespace primtune
