#include "native/segmented_reduce/emulated_module.hpp"

#include "native/segmented_reduce/emulated_instructions.hpp"

#include "kernels/harness/common/arguments.hpp"
#include "native/segmented_reduce/kernel.cuh"

namespace primtune::testing {

HostKernels emulated_reduction() {
  namespace reduction = native::reduction;
  constexpr auto values = emulated_reduction_policy;
  using Shape = reduction::Shape<values[0], values[1], values[2], values[3], values[4]>;
  using Job = reduction::Reduction<float, int, const float*, float*, const int*, const int*, std::plus<>, float>;
  using Shared = reduction::Shared<Shape, Job>;
  using Buffers = std::array<void*, max_buffers>;
  const auto reduce = [](Grid grid, Buffers buffers, std::uint64_t /*items*/, const reduction::Plan& plan) {
    constexpr float start = 3; // as the harness's sums do
    const auto* begins = static_cast<const int*>(buffers[1]);
    Job job{begins, begins + 1, static_cast<const float*>(buffers[0]), static_cast<float*>(buffers[2]), {}, start};
    emulation::launch({static_cast<int>(grid.blocks), grid.threads, 4, sizeof(Shared)},
                      [&](void* shared) { reduction::run_block(job, plan, *static_cast<Shared*>(shared)); });
  };
  return {{"main_v", on_whole_grid<Buffers, std::uint64_t, reduction::Plan>(reduce)}};
}

} // namespace primtune::testing
