#include "gpu/runner.hpp"

#include "base/shared_library.hpp"

#include <algorithm>

namespace primtune {
namespace {

constexpr std::size_t state_arrays = std::extent_v<decltype(Call::state)>;

// Room for the widest look-back entry, and for the warp of padding in front of the tiles.
std::uint64_t state_array_bytes(std::uint64_t tiles) { return aligned((tiles + 32) * 32); }

} // namespace

Runner::Runner(Workspace& workspace, Program program) : device_(workspace.device()), program_(std::move(program)) {
  if (program_.launches.empty()) {
    library_call_ = SharedLibrary(program_.path).find<LibraryCall>("primtune_call");
    return;
  }
  module_ = workspace.module(program_.path);
  if (!program_.runtime_values.empty()) {
    module_->set_global("primtune_runtime_values", program_.runtime_values);
  }
}

std::uint64_t Runner::tiles(std::uint64_t items) const {
  return blocks_for(items, static_cast<std::uint64_t>(program_.tile));
}

std::uint64_t Runner::storage_bytes(std::uint64_t items) const {
  if (module_) {
    return state_arrays * state_array_bytes(tiles(items));
  }
  Call call{};
  call.items = items;
  std::size_t bytes = 0;
  device_.check_status(library_call_(program_.call_index, &call, nullptr, &bytes, device_.stream()));
  return bytes;
}

void Runner::run(const Buffers& buffers, std::uint64_t items, std::byte* storage, std::uint64_t storage_bytes) const {
  Call call{};
  std::ranges::copy(buffers, std::begin(call.buffers));
  call.items = items;
  if (!module_) {
    std::size_t bytes = storage_bytes;
    device_.check_status(library_call_(program_.call_index, &call, storage, &bytes, device_.stream()));
    return;
  }
  call.tiles = static_cast<int>(tiles(items));
  for (std::size_t i = 0; i < state_arrays; ++i) {
    call.state[i] = storage + (i * state_array_bytes(tiles(items)));
  }
  // The kernel takes as many bytes of each as its parameter has: one pointer of the state or three, and so on.
  std::array<void*, max_buffers + 5> arguments{&call.buffers[0], &call.buffers[1], &call.buffers[2], &call.buffers[3],
                                               &call.buffers[4], &call.state,      &call.items,      &call.tiles,
                                               &call.first_tile, &call.one};
  for (const Launch& launch : program_.launches) {
    const std::uint64_t blocks = std::max(blocks_for(tiles(items), static_cast<std::uint64_t>(launch.tiles_per_block)),
                                          static_cast<std::uint64_t>(launch.min_blocks));
    if (blocks > 0) {
      module_->launch(launch.kernel, {blocks, launch.threads}, arguments);
    }
  }
}

} // namespace primtune
