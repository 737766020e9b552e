#pragma once

#include "host_gpu/host_device.hpp"

namespace primtune::testing {

// A JIT build of native_segreduce.f32.sum, named v, whose threads are emulated.
inline constexpr std::array emulated_reduction_policy{64, 8, 2, 2, 32, 2, 2, 32};
HostKernels emulated_reduction();

} // namespace primtune::testing
