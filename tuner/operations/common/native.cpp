#include "operations/common/native.hpp"

#include "kernels/include/primtune/native/launch_shape.hpp"
#include "operations/common/pruning.hpp"

#include <bit>
#include <numeric>
#include <ranges>

namespace primtune {
namespace {

constexpr int native_chunk_bytes = 16;

} // namespace

std::optional<std::string> why_only_by_class(const Workload& workload) {
  if (!workload.custom->types.empty()) {
    return "a call on users' own types or operators takes the native kernels through its class row";
  }
  return std::nullopt;
}

Strings members_by_axis(const Space& space, const Policy& policy) {
  Strings members;
  for (const Axis& axis : space.axes) {
    members.push_back(fmt::format("static constexpr int {} = {};", axis.name, policy[members.size()]));
  }
  return members;
}

std::vector<int> NativeLookback::staged_widths(const Workload& workload) const {
  return mapped(std::views::iota(std::size_t{0}, traits_(workload).staged_arguments),
                [&](std::size_t argument) { return workload.bytes(argument); });
}

int NativeLookback::staged_bytes(const Workload& workload) const {
  const std::vector<int> widths = staged_widths(workload);
  return std::accumulate(widths.begin(), widths.end(), 0);
}

// The tile's inputs, and a list of the places of one step.
int NativeLookback::shared_bytes(const Workload& workload, const Policy& policy) const {
  return (tile_of(policy) * staged_bytes(workload)) +
         (traits_(workload).lists_beside_keys ? 2 * policy[threads] * policy[items] : 0);
}

std::optional<std::string> NativeLookback::why_unsupported(const Workload& workload) const {
  return why_only_by_class(workload);
}

Space NativeLookback::space(const Workload& workload) const {
  using Role = Axis::Role;
  const Layout buffers = workload.layout();
  // A thread's items are whole chunks of each input, and its keys are the bits of a word.
  const int per_chunk = std::max(1, native_chunk_bytes / std::ranges::min(staged_widths(workload)));
  const int max_items = buffers.find(BufferLayout::Role::run_count) || traits_(workload).has_keys ? 32 : 23 * per_chunk;
  Space space;
  space.axes = {listed_axis("threads", Role::shape, 32, 1024, 32, {64, 96, 128, 192, 256, 384, 512}),
                numeric_axis("items", Role::shape, per_chunk, max_items, per_chunk),
                numeric_axis("steps", Role::shape, 1, traits_(workload).takes_steps ? 12 : 1, 1),
                listed_axis("entry_bytes", Role::detail, 32, 256, 32, {32, 128}),
                listed_axis("first_pause_ns", Role::detail, 0, 4000, 1, {0, 400, 800, 1500, 3000}),
                listed_axis("pause_ns", Role::detail, 0, 4000, 1, {50, 200, 600})};
  return space;
}

std::optional<std::string> NativeLookback::prune(const Workload& workload, const Policy& policy, int /*stock_tile*/,
                                                 int /*library_series*/) const {
  const int bytes = shared_bytes(workload, policy);
  if (bytes >= max_shared_bytes) {
    return too_much_shared_memory(bytes + 1);
  }
  if (std::ranges::max(staged_widths(workload)) > native_chunk_bytes && policy[entry_bytes] < 64) {
    return "a tile's total does not fit its entry";
  }
  if (auto reason = why_not_for_a_class(workload, policy[threads], bytes)) {
    return reason;
  }
  // Items of this width may be places in an array that the operator reads, as in an argmax.
  constexpr int longest_span_of_places = 20;
  if (workload.is_class() && !traits_(workload).takes_steps && staged_widths(workload).back() == sizeof(int) &&
      policy[items] > longest_span_of_places) {
    return "with so many items on their way, what an operator reads of an array may not stay in the L2 cache";
  }
  return std::nullopt;
}

std::string NativeLookback::variant_source(const std::string& name, const std::optional<Policy>& policy,
                                           RuntimeAxes /*runtime*/) const {
  return fmt::format("PRIMTUNE_VARIANT({}, {})\n", name, fmt::join(policy.value_or(Policy{}), ", "));
}

Program NativeLookback::program(const Policy& policy, RuntimeAxes /*runtime*/, const std::string& name) const {
  return {.tile = tile_of(policy), .launches = {{"main_" + name, policy[threads]}}};
}

LaunchPlan NativeLookback::plan(const Program& program, const Operands& operands) const {
  const auto entry = static_cast<std::uint64_t>(program.values.at(entry_bytes));
  const auto tiles = static_cast<unsigned>(native::tiles_for(operands.items, static_cast<std::uint64_t>(program.tile)));
  std::byte* const entries =
      operands.in_storage(native::gap_before_entries(std::bit_cast<std::uintptr_t>(operands.storage), entry));
  const native::LaunchShape shape = native::launch_shape(tiles, operands.arch.macro_value());
  const Launch& main = program.launches.back();
  LaunchPlan plan{.storage_bytes = native::storage_for(tiles, entry)};
  if (shape.clears_first) {
    plan.steps.push_back({main.kernel,
                          native::clearing_blocks(tiles, static_cast<unsigned>(main.threads)),
                          main.threads,
                          {operands.buffers, operands.items, entries, native::GridWork{tiles}}});
  }
  const Start unclustered = shape.overlaps_clearing ? Start::beside_the_last : Start::after_the_last;
  plan.steps.push_back({main.kernel,
                        tiles,
                        main.threads,
                        {operands.buffers, operands.items, entries, native::GridWork{0, shape.is_one_cluster}},
                        shape.is_one_cluster ? Start::as_one_cluster : unclustered});
  return plan;
}

std::string NativeLookback::brief(const Workload& /*workload*/, const Policy& policy) const {
  return fmt::format("{}x{}{}/{}({},{})", policy[threads], policy[items],
                     policy[steps] == 1 ? "" : fmt::format("x{}", policy[steps]), policy[entry_bytes],
                     policy[first_pause_ns], policy[pause_ns]);
}

Strings NativeLookback::row_members(const Workload& workload, const Policy& policy) const {
  return members_by_axis(space(workload), policy);
}

} // namespace primtune
