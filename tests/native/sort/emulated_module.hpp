#pragma once

#include "host_gpu/host_device.hpp"

namespace primtune::testing {

// A JIT build of native_segsort.i8.i32, named v, whose threads are emulated.
inline constexpr std::array emulated_sort_policy{256, 1, 1, 2, 16, 256};
HostKernels emulated_sort();

} // namespace primtune::testing
