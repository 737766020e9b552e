// What the consumer's calls share.
#pragma once

#include "../../common/arguments.hpp"
#include "../../common/types.cuh"

#include <array>
#include <chrono> // rocPRIM 2.10 uses these two, and leaves them to others
#include <iostream>

namespace primtune {

using stream_type = hipStream_t;

} // namespace primtune
