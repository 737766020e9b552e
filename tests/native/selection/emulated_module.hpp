#pragma once

#include "host_gpu/host_device.hpp"

namespace primtune::testing {

// JIT builds of native_unique.i16, native_ubk.i16.i32, native_select.i16 and native_flagged.i16.i32, named v, whose
// threads are emulated.
inline constexpr std::array emulated_selection_policy{32, 8, 2, 32, 0, 50};
HostKernels emulated_unique();
HostKernels emulated_unique_by_key();
HostKernels emulated_select();
HostKernels emulated_flagged();

} // namespace primtune::testing
