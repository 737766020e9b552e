// The axes and the launch of kernels/include/primtune/native/segmented_reduce.
#include "operations/common/native.hpp"

#include "kernels/include/primtune/native/segmented_reduce/plan.hpp"
#include "operations/segmented_reduce/operation.hpp"

#include <bit>
#include <cmath>

namespace primtune {
namespace {

class NativeSegmentedReduce final : public Implementation {
public:
  NativeSegmentedReduce()
      : Implementation({&segmented_reduce_operation(),
                        "native",
                        {&cuda_platform()},
                        &native_opt_in(),
                        {"native/variant.cu.in", "primtune/native/segmented_reduce/launch.cuh"}}) {}

  [[nodiscard]] std::optional<std::string> why_unsupported(const Workload& workload) const override {
    return why_only_by_class(workload);
  }

  // A class row has stock's threads, so that an operator sees a short segment's items in order. Its registers have no
  // bound, since a user's functions may need any number.
  [[nodiscard]] Space space(const Workload& workload) const override {
    using Role = Axis::Role;
    const bool is_class = workload.is_class();
    return {.axes = {is_class ? numeric_axis("threads", Role::shape, 256, 256, 32)
                              : listed_axis("threads", Role::shape, 64, 512, 32, {128, 256, 512}),
                     listed_axis("piece", Role::shape, 8, 32, 1, {8, 9, 11, 13, 17}),
                     listed_axis("loads", Role::shape, 1, 32, 1, {2, 4, 8, 12, 16, 24, 32}),
                     listed_axis("depth", Role::shape, 0, 4, 1, {0, 1, 2, 4}),
                     is_class ? numeric_axis("warps", Role::shape, 0, 0, 1)
                              : listed_axis("warps", Role::shape, 0, 64, 8, {32, 40, 48, 64}),
                     listed_axis("blocks", Role::runtime, 1, 1 << 16, 1, {512, 1024, 2048, 4096, 8192, 16384}),
                     listed_axis("helpers", Role::runtime, 0, 2048, 1, {128, 256, 512}),
                     listed_axis("part", Role::runtime, 1024, 1 << 20, 1024, {4096, 8192, 16384, 32768})}};
  }

  [[nodiscard]] std::optional<std::string> prune(const Workload& workload, const Policy& policy, int /*stock_tile*/,
                                                 int /*library_series*/) const override {
    if (!std::has_single_bit(static_cast<unsigned>(policy[part]))) {
      return "a part is not a power of two";
    }
    if (policy[threads] * policy[depth] > native::reduction::most_parts) {
      return "a batch would have more segments than a block can offer to helpers";
    }
    if (policy[depth] == 0 && (policy[piece] != least_piece || policy[blocks] != fewest_blocks)) {
      return "without batches, other values of piece and blocks change nothing";
    }
    if (policy[warps] != 0 && 32 * policy[warps] < policy[threads]) {
      return "a block has more warps than that";
    }
    if (policy[warps] != 0 && registers_needed(workload, policy) > 2048 / policy[warps]) {
      return "the items that are on their way would not fit the registers";
    }
    return std::nullopt;
  }

  // These are guesses from the bytes that are on their way and from the registers, and no fit to measurements.
  [[nodiscard]] double prior(const Workload& workload, const Policy& policy) const override {
    return std::exp(-loss_by_shape(workload, policy) - (0.02 * off(policy[blocks], 4096)) -
                    (0.02 * off(std::max(1, policy[depth]), 4)) - (0.01 * off(policy[helpers], 400)) -
                    (0.01 * off(policy[part], 16384)));
  }

  [[nodiscard]] double prior_when_small(const Workload& workload, const Policy& policy) const override {
    return std::exp(-loss_by_shape(workload, policy) - (0.02 * off(policy[blocks], 700)) -
                    (0.01 * off(std::max(1, policy[depth]), 1)) - (0.01 * off(policy[helpers], 200)) -
                    (0.01 * off(policy[part], 8192)));
  }

  // A block for each segment, with stock's tile. It scores badly over all sizes, but only it is as quick as stock on a
  // few short segments, and so only it can take the calls that have a few huge ones.
  [[nodiscard]] std::vector<Policy> specialists(const Workload& workload) const override {
    const int its_loads = std::max(2, 16 / words_of_an_item(workload));
    const auto with = [&](int its_warps, int its_helpers) {
      return Policy{256,
                    least_piece,
                    its_loads,
                    0,
                    workload.is_class() ? 0 : its_warps,
                    fewest_blocks,
                    its_helpers,
                    std::max(4096, 1024 * its_loads)};
    };
    return {with(48, 256), with(48, 512), with(40, 512)};
  }

  // The run-time axes are only in the plan, also in a build that ships.
  [[nodiscard]] Policy built_as(const Policy& policy, RuntimeAxes /*runtime*/) const override {
    Policy built = policy;
    std::fill(built.begin() + blocks, built.end(), 1);
    return built;
  }

  [[nodiscard]] std::string variant_source(const std::string& name, const std::optional<Policy>& policy,
                                           RuntimeAxes /*runtime*/) const override {
    return fmt::format("PRIMTUNE_REDUCTION({}, {})\n", name, fmt::join(policy.value_or(Policy{}), ", "));
  }

  [[nodiscard]] Program program(const Policy& policy, RuntimeAxes /*runtime*/, const std::string& name) const override {
    return {.tile = policy[threads] * policy[loads], .launches = {{"main_" + name, policy[threads]}}};
  }

  [[nodiscard]] LaunchPlan plan(const Program& program, const Operands& operands) const override {
    const Policy& policy = program.values;
    // The worker's launches run one at a time, and so need no numbers of their own.
    const native::reduction::Plan plan =
        native::reduction::plan_for(std::max(1LL, static_cast<long long>(operands.segments)),
                                    {policy[threads], policy[depth], policy[blocks], policy[helpers], policy[part]}, 0);
    const Launch& main = program.launches.back();
    return {
        .storage_bytes = 1,
        .steps = {{main.kernel, plan.batches + plan.helpers, main.threads, {operands.buffers, operands.items, plan}}}};
  }

  [[nodiscard]] std::string brief(const Workload& /*workload*/, const Policy& policy) const override {
    return fmt::format("{}x{}/{}x{}{}({}+{},{})", policy[threads], policy[piece], policy[loads], policy[depth],
                       policy[warps] == 0 ? "" : fmt::format("@{}", policy[warps]), policy[blocks], policy[helpers],
                       policy[part]);
  }

  [[nodiscard]] Strings row_members(const Workload& workload, const Policy& policy) const override {
    return members_by_axis(space(workload), policy);
  }

private:
  // The order of primtune::native::reduction::Policy's parameters.
  enum AxisIndex : std::size_t { threads, piece, loads, depth, warps, blocks, helpers, part };

  static constexpr int least_piece = 8;
  static constexpr int fewest_blocks = 512;

  static double off(double value, double best) { return std::pow(std::log(value / best), 2); }

  static int words_of_an_item(const Workload& workload) { return std::max(1, workload.bytes(0) / 4); }

  static int registers_needed(const Workload& workload, const Policy& policy) {
    constexpr int beside_the_items = 22;
    return beside_the_items + (words_of_an_item(workload) * std::max(policy[piece], policy[loads]));
  }

  static double loss_by_shape(const Workload& workload, const Policy& policy) {
    const int registers = registers_needed(workload, policy);
    const double resident = policy[warps] == 0 ? std::min(48.0, 2048.0 / (registers + 12)) : policy[warps];
    // With an even piece, the lanes' loads meet in the same banks.
    return (0.02 * off(policy[threads], 220)) + (0.05 * off(policy[piece], 10)) + (policy[piece] % 2 == 0 ? 0.02 : 0) +
           (0.04 * off(policy[loads] * words_of_an_item(workload), workload.is_class() ? 10 : 18)) +
           (0.2 * off(std::min(resident, 48.0), 48)) + (policy[depth] == 0 ? 1 : 0);
  }
};

} // namespace

OwnedImplementation native_segmented_reduce() { return std::make_unique<NativeSegmentedReduce>(); }

} // namespace primtune
