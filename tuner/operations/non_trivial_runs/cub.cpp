// cub::DeviceRunLengthEncode::NonTrivialRuns.
#include "operations/common/cub_lookback.hpp"
#include "operations/common/stock_tunings.hpp"
#include "operations/non_trivial_runs/operation.hpp"

#include <bit>
#include <cmath>

namespace primtune {
namespace {

class NonTrivialRuns final : public CubLookback {
public:
  NonTrivialRuns() : CubLookback(non_trivial_runs_operation()) {}

  [[nodiscard]] Space space(const Workload& /*workload*/) const override {
    Space space = common_space({.max_items = 40});
    space.axes.push_back(labelled_axis("time_slicing", Axis::Role::detail, {{0, "false"}, {1, "true"}}));
    return space;
  }

  [[nodiscard]] std::vector<Form> forms(int library_series) const override { return run_length_forms(library_series); }

  [[nodiscard]] std::optional<std::string> prune(const Workload& workload, const Policy& policy, int stock_tile,
                                                 int library_series) const override {
    // Each warp passes its offsets and then its lengths through one union, with no barrier between warps. When the two
    // differ in size, one warp's lengths lie on another's offsets. That is a race, so passing the check proves nothing.
    if (policy[store] == 0 && policy[threads] > 32 && (workload.bytes(1) != 4 || workload.is_class())) {
      return "without time-slicing, CUB's warps race when lengths have 64 bits";
    }
    return CubLookback::prune(workload, policy, stock_tile, library_series);
  }

  // It was seen on 3.0, and the other versions have the same code. A search need not prune it: the check catches it.
  [[nodiscard]] std::optional<std::string> known_fault(const Policy& policy, int library_series) const override {
    if (policy[store] == 0 && policy[items] % 16 == 0) {
      return "without time-slicing, 16 items to a thread give wrong output and 32 crash";
    }
    return CubLookback::known_fault(policy, library_series);
  }

  [[nodiscard]] double prior(const Workload& workload, const Policy& policy) const override {
    // CUB pads these counts twice when it scatters, and writes outside shared memory. The check catches that, but a
    // crash costs a new worker. This agent has no block scan, so that axis changes nothing.
    const bool is_padded = policy[items] > 4 && std::has_single_bit(static_cast<unsigned>(policy[items]));
    const double sliced = policy[store] == 0 ? 1 : 0.99 * std::pow(policy[threads] / 64.0, -0.044);
    return CubLookback::prior(workload, policy) * sliced * (is_padded || policy[scan] != warp_scans ? 0.5 : 1);
  }

  [[nodiscard]] Strings row_members(const Workload& workload, const Policy& policy) const override {
    Strings members = CubLookback::row_members(workload, policy);
    members.insert(members.end() - 1,
                   fmt::format("static constexpr bool store_with_time_slicing = {};", policy[store] != 0));
    return members;
  }

  [[nodiscard]] KernelSignature signature() const override {
    using enum KernelParameter::Role;
    return {.prefix = non_trivial_runs_operation().prefix,
            .api = "cub::DeviceRunLengthEncode::NonTrivialRuns",
            .kernel = "DeviceRleSweepKernel",
            .choosers = choosers_in("rle::non_trivial_runs"),
            .parameters = {{policy},
                           {elements, "keys", 0},
                           {like_lengths, "offsets", 1},
                           {lengths, "lengths", 1},
                           {run_count, "run count"},
                           {ignored},
                           {equality, "equality"},
                           {offset},
                           {ignored, "", 0, 301},
                           {streaming, "", 0, 301}},
            .policy_arguments = 2,
            .stock_policy = run_length_stock_policy,
            .takes_other_spellings = true,
            .policy_names = {"length", "key"},
            .native_kernels = {
                {"RunLengths<_, {keys}, {equality}, LongRuns<_, {offsets}, {lengths}, {run count}>, {offset}>",
                 non_trivial_runs_operation().prefix,
                 {"key", "length"}}}};
  }

private:
  [[nodiscard]] Tendencies tendencies() const override {
    return {.tile = {-0.055, -0.078},
            .words = {-0.212, -0.178},
            .resident = 0.164,
            .uneven_warps = -0.005,
            .no_exchange = 0.058,
            .vector = 0.026,
            .stride = {-0.106, -0.113},
            .streaming = 0.002,
            .best_l2_ns = 768,
            .longest_delay_ns = 511};
  }

  [[nodiscard]] Footprint footprint(const Workload& workload, const Policy& policy) const override {
    const int key = workload.bytes(0);
    const int length = workload.bytes(1);
    const int loading = exchanges_whole_tile(policy[load]) ? key : 0;
    const int storing = policy[store] == 0 ? length : 0;
    return {key, std::max(loading, storing), std::max(2 + (length / 4), 1 + (key / 4))};
  }
};

} // namespace

OwnedImplementation cub_non_trivial_runs() { return std::make_unique<NonTrivialRuns>(); }

} // namespace primtune
