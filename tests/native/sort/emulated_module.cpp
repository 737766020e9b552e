#include "native/sort/emulated_module.hpp"

#include "native/sort/emulated_kernels.hpp"

namespace primtune::testing {

HostKernels emulated_sort() {
  namespace sort = native::sort;
  constexpr auto values = emulated_sort_policy;
  using Small = sort::Policy<values[0], values[1], values[2], values[3], values[4], values[5]>;
  using Bytes = sort::Pairs<1, sort::Number::integer, 4, false>;
  using Bounds = std::array<const int*, 2>;
  const auto sort_short = [](Grid grid, Bounds bounds, const sort::Call& call) {
    sort::testing::emulate<sort::ShortSegments<Small, Bytes>>({static_cast<int>(grid.blocks), grid.threads}, 0, call,
                                                              bounds[0], bounds[1]);
  };
  const auto sort_long = [](Grid grid, const sort::Call& call) {
    sort::testing::emulate<sort::LongSegments<Small, Bytes>>({static_cast<int>(grid.blocks), grid.threads}, 0, call);
  };
  return {{"clear_v", on_whole_grid<sort::Counters*>([](Grid /*grid*/, sort::Counters* counters) { *counters = {}; })},
          {"short_v", on_whole_grid<Bounds, sort::Call>(sort_short)},
          {"main_v", on_whole_grid<sort::Call>(sort_long)}};
}

} // namespace primtune::testing
