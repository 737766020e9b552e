// primtune's own segmented sort, which is in kernels/include/primtune/native/sort.
#include "operations/common/native.hpp"
#include "kernels/include/primtune/native/cache_room.hpp"
#include "operations/common/pruning.hpp"
#include "operations/segmented_sort/operation.hpp"

#include <bit>
#include <cmath>

namespace primtune {
namespace {

class NativeSort final : public Implementation {
public:
  NativeSort()
      : Implementation(
            {&segmented_sort_operation(),
             "native",
             {&cuda_platform()},
             &native_opt_in(),
             {"native/variant.cu.in", "primtune/native/sort/launch.cuh", "consumer/segmented_sort_by_size.cuh"}}) {}

  [[nodiscard]] std::optional<std::string> why_unsupported(const Workload& workload) const override {
    if (workload.bytes(0) > 8) {
      return "the native sort takes keys of up to 64 bits";
    }
    return std::nullopt;
  }

  [[nodiscard]] Space space(const Workload& /*workload*/) const override {
    using Role = Axis::Role;
    Space space;
    space.axes = {listed_axis("threads", Role::shape, 256, 1024, 32, {256, 384, 512}),
                  listed_axis("items", Role::shape, 1, 32, 1, {6, 8, 10, 12, 14, 16, 20, 24}),
                  numeric_axis("blocks", Role::shape, 1, 5, 1),
                  listed_axis("lane_items", Role::detail, 2, 32, 2, {8, 16, 32}),
                  listed_axis("counted", Role::detail, 1, 64, 1, {16, 32, 48, 64}),
                  listed_axis("warp_items", Role::detail, 1, 65536, 1, {128, 256, 512, 1024, 2048})};
    return space;
  }

  [[nodiscard]] std::optional<std::string> prune(const Workload& workload, const Policy& policy, int /*stock_tile*/,
                                                 int /*library_series*/) const override {
    if (!std::has_single_bit(static_cast<unsigned>(policy[lane_items]))) {
      return "a network needs a power of two of items";
    }
    if (tile_of(policy) < 32 * policy[lane_items]) {
      return "a tile must hold as many items as a warp's network";
    }
    const int for_warps = native::sort::short_threads * policy[lane_items] * (widest(workload) + 2);
    if (const int bytes = std::max(for_warps, tile_bytes(workload, policy)); bytes >= max_shared_bytes) {
      return too_much_shared_memory(bytes + 1);
    }
    // Every architecture from sm_80 on holds so many threads.
    constexpr int most_threads = 1536;
    if (policy[blocks] * policy[threads] > most_threads ||
        policy[blocks] > native::resident_blocks(policy[threads], tile_bytes(workload, policy))) {
      return "so many blocks do not fit a multiprocessor";
    }
    if (spare_registers(workload, policy) < -8) {
      return "with so many blocks, a thread's items do not fit its registers";
    }
    return std::nullopt;
  }

  // From the kernels' design and their registers, and not from timings: large tiles, many warps, and no spills.
  [[nodiscard]] double prior(const Workload& workload, const Policy& policy) const override {
    return expected_speed(workload, policy, 6144);
  }

  [[nodiscard]] double prior_when_small(const Workload& workload, const Policy& policy) const override {
    return expected_speed(workload, policy, 3072);
  }

  [[nodiscard]] std::string variant_source(const std::string& name, const std::optional<Policy>& policy,
                                           RuntimeAxes /*runtime*/) const override {
    return fmt::format("PRIMTUNE_VARIANT({}, {})\n", name, fmt::join(policy.value_or(Policy{}), ", "));
  }

  [[nodiscard]] Program program(const Policy& policy, RuntimeAxes /*runtime*/, const std::string& name) const override {
    return {.tile = tile_of(policy),
            .launches = {{"clear_" + name, 1},
                         {"short_" + name, native::sort::short_threads},
                         {"main_" + name, policy[threads], 1}}};
  }

  [[nodiscard]] LaunchPlan plan(const Program& program, const Operands& operands) const override {
    if (operands.items == 0) {
      return {.storage_bytes = 1};
    }
    const Buffers& buffers = operands.buffers;
    const auto bytes = [&](std::size_t buffer) { return operands.layout.buffers[buffer].element_bytes; };
    const native::sort::Call given{.keys = {buffers[0], buffers[3]},
                                   .values = {buffers[1], buffers[4]},
                                   .items = static_cast<int>(operands.items),
                                   .segments = static_cast<int>(operands.segments),
                                   .end_bit = 8 * bytes(0)};
    const native::sort::Sizes sizes{bytes(0), bytes(1), operands.warp_size * program.values.at(lane_items),
                                    program.tile, program.values.at(warp_items)};
    const auto [call, storage_bytes, short_blocks, long_blocks] = plan_for(given, sizes, true, operands.storage);
    const std::array bounds{buffers[2], buffers[2] == nullptr ? nullptr : buffers[2] + bytes(2)};
    LaunchPlan plan{.storage_bytes = storage_bytes};
    const auto add = [&](std::size_t launch, std::uint64_t grid, const std::vector<KernelArgument>& arguments) {
      const bool overlaps = !plan.steps.empty() && operands.arch.macro_value() >= 900;
      plan.steps.push_back({program.launches.at(launch).kernel, grid, program.launches.at(launch).threads, arguments,
                            overlaps ? Start::beside_the_last : Start::after_the_last});
    };
    if (long_blocks != 0) {
      add(0, 1, {call.lists.counters});
    }
    add(1, short_blocks, {bounds, call});
    if (long_blocks != 0) {
      add(2, std::min<std::uint64_t>(long_blocks, operands.most_blocks), {call});
    }
    return plan;
  }

  [[nodiscard]] std::string brief(const Workload& /*workload*/, const Policy& policy) const override {
    return fmt::format("{}x{}/{}({},{},{})", policy[threads], policy[items], policy[blocks], policy[lane_items],
                       policy[counted], policy[warp_items]);
  }

  [[nodiscard]] Strings row_members(const Workload& workload, const Policy& policy) const override {
    const Space all = space(workload);
    return mapped(all.axes, [&](const Axis& axis) {
      return fmt::format("static constexpr int {} = {};", axis.name, policy[all.index_of(axis.name)]);
    });
  }

private:
  // The order of primtune::native::sort::Policy's parameters.
  enum AxisIndex : std::size_t { threads, items, blocks, lane_items, counted, warp_items };

  static int tile_of(const Policy& policy) { return policy[threads] * policy[items]; }
  static int widest(const Workload& workload) { return std::max(workload.bytes(0), workload.bytes(1)); }

  // At least: the values with a number for each digit, or the keys with their places; and each warp's counts.
  static int tile_bytes(const Workload& workload, const Policy& policy) {
    return std::max(tile_of(policy) * (workload.bytes(0) + 2),
                    (tile_of(policy) * workload.bytes(1)) + (4 * native::sort::digit_values)) +
           (policy[threads] / 32 * 2 * native::sort::digit_values);
  }

  // Of a thread, which holds a tag with each key or value.
  static int spare_registers(const Workload& workload, const Policy& policy) {
    constexpr int for_the_rest = 32;
    const int for_an_item = 1 + ((widest(workload) + 3) / 4);
    return (65536 / (policy[threads] * policy[blocks])) - for_the_rest - (policy[items] * for_an_item);
  }

  static double expected_speed(const Workload& workload, const Policy& policy, double best_tile) {
    const auto misfit = [](double value, double best) { return std::pow(std::log(value / best), 2); };
    return std::exp(-(0.1 * misfit(tile_of(policy), best_tile)) -
                    (0.1 * misfit(policy[threads] * policy[blocks], 1280)) - (0.03 * misfit(policy[blocks], 5)) +
                    (0.005 * std::min(0, spare_registers(workload, policy))) - (0.05 * misfit(policy[lane_items], 16)) -
                    (0.02 * misfit(policy[counted], 32)) - (0.01 * misfit(policy[warp_items], 512)));
  }
};

} // namespace

OwnedImplementation native_segmented_sort() { return std::make_unique<NativeSort>(); }

} // namespace primtune
