#include "native/selection/emulated_module.hpp"

#include "native/emulated_hardware.hpp"

#include "kernels/harness/common/arguments.hpp"
#include "native/launch_shape.hpp"
#include "native/selection/kernel.cuh"

namespace primtune::testing {
namespace {

using native::selection::None;
using WhereSet = native::selection::Where<native::BuiltIn<native::selection::IsSet>>;
using SelectionBuffers = std::array<void*, max_buffers>;
using FirstOfEqualRun = native::selection::FirstOfRun<native::BuiltIn<std::equal_to<>>>;

// The tuner's count is an int, which the kernel's would be narrowed to.
struct NarrowCount {
  void* address;

  NarrowCount& operator*() { return *this; }
  void operator=(std::uint64_t count) const { // NOLINT(misc-unconventional-assign-operator)
    *static_cast<int*>(address) = static_cast<int>(count);
  }
};

// The emulation has no clusters, so the host clears the states for whichever launch would.
template <class MakeJob> HostKernels selection_kernels(MakeJob job_of) {
  constexpr auto values = emulated_selection_policy;
  using Tile = native::Policy<values[0], values[1], values[2], values[3], values[4], values[5]>;
  const auto select = [=](Grid grid, SelectionBuffers buffers, std::uint64_t items, native::Word* storage,
                          native::GridWork work) {
    const std::size_t cleared = work.is_one_cluster ? grid.blocks : work.tiles_to_clear;
    std::fill_n(storage, cleared * Tile::entry_bytes / sizeof(native::Word), 0);
    if (work.tiles_to_clear == 0) {
      auto job = job_of(buffers, items);
      using Shared = decltype(job)::template Shared<Tile>;
      emulation::launch({static_cast<int>(grid.blocks), grid.threads, 4, sizeof(Shared)},
                        [&](void* shared) { job.template run<Tile>(*static_cast<Shared*>(shared), storage); });
    }
  };
  return {{"main_v", on_whole_grid<SelectionBuffers, std::uint64_t, native::Word*, native::GridWork>(select)}};
}

template <class Rule> HostKernels keeping_shorts() {
  using Job =
      native::selection::Compaction<short, None, const short*, short*, None, None, NarrowCount, Rule, std::uint64_t>;
  return selection_kernels([](SelectionBuffers at, std::uint64_t items) {
    return Job{static_cast<const short*>(at[0]), static_cast<short*>(at[1]), {}, {}, {at[2]}, {}, items};
  });
}

} // namespace

HostKernels emulated_unique() { return keeping_shorts<FirstOfEqualRun>(); }
HostKernels emulated_select() { return keeping_shorts<WhereSet>(); }

HostKernels emulated_flagged() {
  using Job = native::selection::Compaction<short, int, const short*, None, const int*, int*, NarrowCount, WhereSet,
                                            std::uint64_t>;
  return selection_kernels([](SelectionBuffers at, std::uint64_t items) {
    return Job{static_cast<const short*>(at[0]),
               {},
               static_cast<const int*>(at[1]),
               static_cast<int*>(at[2]),
               {at[3]},
               {},
               items};
  });
}

HostKernels emulated_unique_by_key() {
  using Job = native::selection::Compaction<short, int, const short*, short*, const int*, int*, unsigned*,
                                            FirstOfEqualRun, unsigned>;
  return selection_kernels([](SelectionBuffers at, std::uint64_t items) {
    return Job{static_cast<const short*>(at[0]), static_cast<short*>(at[2]),    static_cast<const int*>(at[1]),
               static_cast<int*>(at[3]),         static_cast<unsigned*>(at[4]), {},
               static_cast<unsigned>(items)};
  });
}

} // namespace primtune::testing
