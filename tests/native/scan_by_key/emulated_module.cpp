#include "native/scan_by_key/emulated_module.hpp"

#include "native/scan_by_key/cases.hpp"

#include "kernels/harness/common/arguments.hpp"

namespace primtune::testing {
namespace {

// `values_in` makes the job's iterator of the second buffer.
template <template <class...> class Kernel, class Values> HostKernels emulated_keyed_scan(Values (*values_in)(void*)) {
  using native::BuiltIn;
  constexpr auto axes = emulated_keyed_scan_policy;
  using Tile = native::Policy<axes[0], axes[1], axes[2], axes[3], axes[4], axes[5]>;
  using Job = Kernel<long, unsigned, const long*, Values, unsigned*, BuiltIn<native::testing::Equal>,
                     BuiltIn<native::testing::Sum>, native::FromFirstItem>;
  using Shared = Job::template Shared<Tile>;
  using Buffers = std::array<void*, max_buffers>;
  const auto run = [=](Grid grid, Buffers buffers, std::uint64_t items, native::Word* storage, native::GridWork work) {
    // The emulation has no clusters, so their states are cleared here too.
    std::memset(storage, 0, (work.is_one_cluster ? grid.blocks : work.tiles_to_clear) * Tile::entry_bytes);
    Job job{static_cast<const long*>(buffers[0]),
            values_in(buffers[1]),
            static_cast<unsigned*>(buffers[2]),
            {},
            {},
            {},
            items};
    if (work.tiles_to_clear == 0) {
      emulation::launch({static_cast<int>(grid.blocks), grid.threads, 4, sizeof(Shared)},
                        [&](void* shared) { job.template run<Tile>(*static_cast<Shared*>(shared), storage); });
    }
  };
  return {{"main_v", on_whole_grid<Buffers, std::uint64_t, native::Word*, native::GridWork>(run)}};
}

} // namespace

HostKernels emulated_scan_by_key() {
  return emulated_keyed_scan<native::ScanByKey>(+[](void* buffer) { return static_cast<const unsigned*>(buffer); });
}

HostKernels emulated_numbering() {
  return emulated_keyed_scan<native::NumberRuns>(
      +[](void* /*buffer*/) { return native::testing::Repeated<unsigned>{1}; });
}

} // namespace primtune::testing
