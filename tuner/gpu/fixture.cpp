#include "gpu/fixture.hpp"

#include <algorithm>
#include <cmath>

namespace primtune {
namespace {

// Few threads to a block spread the serial loops over the most multiprocessors.
constexpr int threads = 32;

FixtureCall call_for(const Buffers& buffers, std::uint64_t items, std::uint64_t chunk) {
  FixtureCall call{};
  std::ranges::copy(buffers, std::begin(call.buffers));
  call.items = items;
  call.chunk = chunk;
  return call;
}

Grid grid_for(const FixtureCall& call) {
  return {std::max<std::uint64_t>(1, blocks_for(blocks_for(call.items, call.chunk), threads)), threads};
}

} // namespace

Fixture::Fixture(Workspace& workspace, const Job& job)
    : workspace_(workspace), module_(workspace.module(job.fixture)), form_(job.form) {}

void Fixture::fill_inputs(const Buffers& buffers, std::uint64_t items, int max_run) const {
  // A run ends where a chunk does. Prime lengths keep that from coinciding with the ends of tiles.
  FixtureCall call = call_for(buffers, items, items < 100000 ? 263 : 4099);
  call.max_run = static_cast<unsigned>(max_run);
  module_->launch_with("primtune_fill", grid_for(call), call);
}

void Fixture::write_reference(const Buffers& buffers, std::uint64_t items) const {
  // A thread loops over its own chunk and over the carries of all chunks; the square root balances the two.
  FixtureCall call = call_for(buffers, items, 1 + static_cast<std::uint64_t>(std::sqrt(items)));
  const Workspace::Block carries = workspace_.block("carries", (call.chunk + 1) * max_carry_bytes);
  call.carries = carries.memory.get();
  call.form = form_;
  module_->launch_with("primtune_fold", grid_for(call), call);
  module_->launch_with("primtune_write", grid_for(call), call);
}

} // namespace primtune
