// The sort's kernels on the emulated GPU.
#pragma once

#include "native/sort/emulated_instructions.hpp"

#include "native/sort/long_segments.cuh"
#include "native/sort/short_segments.cuh"

namespace primtune::native::sort::testing {

template <class Kernel, class... Arguments>
void emulate(emulation::Grid grid, unsigned seed, const Arguments&... arguments) {
  grid.shared_bytes = sizeof(typename Kernel::Shared);
  grid.seed = seed;
  emulation::launch(grid, [&](void* shared) { Kernel::run(*static_cast<Kernel::Shared*>(shared), arguments...); });
}

} // namespace primtune::native::sort::testing
