#pragma once

#include "host_gpu/host_device.hpp"

namespace primtune::testing {

// JIT builds of native_sbk.i64.u32.sum and native_sbk.i64.constant_u32.sum, named v, whose threads are emulated.
inline constexpr std::array emulated_keyed_scan_policy{64, 4, 1, 32, 0, 50};
HostKernels emulated_scan_by_key();
HostKernels emulated_numbering();

} // namespace primtune::testing
