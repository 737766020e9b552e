#include "operations/common/native.hpp"

#include "kernels/include/primtune/native/launch_shape.hpp"
#include "operations/common/pruning.hpp"

#include <bit>

namespace primtune {
namespace {

constexpr int native_chunk_bytes = 16;

int narrowest_input(const Layout& layout) {
  int bytes = native_chunk_bytes;
  for (const BufferLayout& buffer : layout.buffers) {
    bytes = buffer.role == BufferLayout::Role::input ? std::min(bytes, buffer.element_bytes) : bytes;
  }
  return bytes;
}

} // namespace

std::optional<std::string> NativeLookback::why_unsupported(const Workload& workload) const {
  if (!workload.custom->types.empty()) {
    return "the native kernels take built-in types and operators only";
  }
  return std::nullopt;
}

Space NativeLookback::space(const Workload& workload) const {
  using Role = Axis::Role;
  const Layout buffers = workload.layout();
  // A thread's items are whole chunks of each input, and its keys are the bits of a word.
  const int per_chunk = native_chunk_bytes / narrowest_input(buffers);
  const int max_items = buffers.find(BufferLayout::Role::run_count) ? 32 : 23 * per_chunk;
  Space space;
  space.axes = {searching(numeric_axis("threads", Role::shape, 32, 1024, 32), {64, 96, 128, 192, 256, 384, 512}),
                numeric_axis("items", Role::shape, per_chunk, max_items, per_chunk),
                numeric_axis("steps", Role::shape, 1, traits_.takes_steps ? 12 : 1, 1),
                searching(numeric_axis("entry_bytes", Role::detail, 32, 256, 32), {32, 128}),
                searching(numeric_axis("first_pause_ns", Role::detail, 0, 4000, 1), {0, 400, 800, 1500, 3000}),
                searching(numeric_axis("pause_ns", Role::detail, 0, 4000, 1), {50, 200, 600})};
  return space;
}

std::optional<std::string> NativeLookback::prune(const Workload& workload, const Policy& policy, int stock_tile,
                                                 int /*library_series*/) const {
  // The tile's inputs, and a list of the places of one step.
  const int bytes = (tile_of(policy) * static_cast<int>(workload.layout().bytes_per_item(true))) +
                    (traits_.lists_beside_keys ? 2 * policy[threads] * policy[items] : 0);
  if (bytes >= max_shared_bytes) {
    return too_much_shared_memory(bytes + 1);
  }
  return why_less_repeatable(workload, tile_of(policy), stock_tile);
}

std::string NativeLookback::variant_source(const std::string& name, const std::optional<Policy>& policy,
                                           RuntimeAxes /*runtime*/) const {
  return fmt::format("PRIMTUNE_VARIANT({}, {})\n", name, fmt::join(policy.value_or(Policy{}), ", "));
}

Program NativeLookback::program(const Policy& policy, RuntimeAxes /*runtime*/, const std::string& name) const {
  return {.tile = tile_of(policy),
          .launches = {{"clear_" + name, native::clearing_threads}, {"main_" + name, policy[threads]}}};
}

LaunchPlan NativeLookback::plan(const Program& program, const Operands& operands) const {
  const auto entry = static_cast<std::uint64_t>(program.values.at(entry_bytes));
  const auto tiles = static_cast<unsigned>(native::tiles_for(operands.items, static_cast<std::uint64_t>(program.tile)));
  std::byte* const entries =
      operands.in_storage(native::gap_before_entries(std::bit_cast<std::uintptr_t>(operands.storage), entry));
  const native::LaunchShape shape = native::launch_shape(tiles, operands.arch.macro_value());
  const Launch& clearing = program.launches.front();
  const Launch& main = program.launches.back();
  LaunchPlan plan{.storage_bytes = native::storage_for(tiles, entry)};
  if (shape.clearing_blocks > 0) {
    plan.steps.push_back({clearing.kernel, shape.clearing_blocks, clearing.threads, {entries, tiles}});
  }
  const Start unclustered = shape.overlaps_clearing ? Start::beside_the_last : Start::after_the_last;
  plan.steps.push_back({main.kernel,
                        tiles,
                        main.threads,
                        {operands.buffers, static_cast<unsigned>(operands.items), entries, shape.is_one_cluster},
                        shape.is_one_cluster ? Start::as_one_cluster : unclustered});
  return plan;
}

std::string NativeLookback::brief(const Workload& /*workload*/, const Policy& policy) const {
  return fmt::format("{}x{}{}/{}({},{})", policy[threads], policy[items],
                     policy[steps] == 1 ? "" : fmt::format("x{}", policy[steps]), policy[entry_bytes],
                     policy[first_pause_ns], policy[pause_ns]);
}

Strings NativeLookback::row_members(const Workload& workload, const Policy& policy) const {
  Strings members;
  for (const Axis& axis : space(workload).axes) {
    members.push_back(fmt::format("static constexpr int {} = {};", axis.name, policy[members.size()]));
  }
  return members;
}

} // namespace primtune
