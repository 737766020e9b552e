// cub::DeviceScan.
#include "primitives/lookback.hpp"
#include "primitives/native.hpp"

#include <fmt/format.h>

namespace primtune {
namespace {

class Scan final : public LookbackPrimitive {
public:
  [[nodiscard]] const Description& description() const override {
    static const Description description{.prefix = "scan",
                                         .stem = "scan",
                                         .header = "tuning_scan.cuh",
                                         .parameters = {{"T", ParameterKind::element}, {"Op", ParameterKind::op}},
                                         .form_parameters = {"Form", "Offset"},
                                         .standard_workloads = {"i8.sum", "i16.sum", "i32.sum", "i64.sum", "i128.sum",
                                                                "f16.sum", "bf16.sum", "f32.sum", "f64.sum", "i32.max",
                                                                "f32.max", "i64.std_plus", "f32.std_plus"}};
    return description;
  }

  [[nodiscard]] Space space(const Workload& workload) const override {
    // A vectorised load cannot widen items to the accumulator. LOAD_LDG is unsafe for a scan in place.
    // A user's type has one space whatever its size, since trials do not record that.
    const bool is_narrow = item_bytes(workload) <= 2 && workload.custom->find(workload.arguments[0]) == nullptr;
    Space space = common_space({.max_items = is_narrow ? 128 : 64,
                                .may_vectorize = item_bytes(workload) == workload.bytes(0),
                                .may_use_ldg = false});
    // Vectorised stores are missing because they do not check the output's alignment.
    space.axes.push_back(labelled_axis("store", Axis::Role::detail,
                                       {{direct, "direct"},
                                        {transpose, "transpose"},
                                        {warp_transpose, "warp_transpose"},
                                        {timesliced, "warp_transpose_timesliced"}}));
    return space;
  }

  [[nodiscard]] Layout layout(const Workload& workload) const override {
    using Role = BufferLayout::Role;
    return {
        .buffers = {buffer_of(workload, 0, "input", Role::input), buffer_of(workload, 0, "output", Role::item_output)},
        .may_run_in_place = true};
  }

  [[nodiscard]] std::vector<Form> forms(int /*library_series*/) const override {
    return {{"inclusive.offset32", 0}, {"exclusive.offset32", 1}, {"inclusive.offset64", 2}, {"exclusive.offset64", 3}};
  }

  [[nodiscard]] double prior(const Workload& workload, const Policy& policy) const override {
    return LookbackPrimitive::prior(workload, policy) * (policy[store] == warp_transpose ? 1 : 0.97);
  }

  [[nodiscard]] Strings row_members(const Workload& workload, const Policy& policy) const override {
    Strings members = LookbackPrimitive::row_members(workload, policy);
    members.insert(members.end() - 1, fmt::format("static constexpr auto store_algorithm = cub::BLOCK_STORE_{};",
                                                  upper(space(workload).axes[store].format(policy[store]))));
    return members;
  }

private:
  static int item_bytes(const Workload& workload) { return accumulator_bytes(workload, 0); }

  [[nodiscard]] Tendencies tendencies() const override {
    return {.tile = {0.01, -0.018},
            .words = {0.029, -0.01},
            .few_blocks = -0.072,
            .uneven_warps = -0.002,
            .no_exchange = 0.027,
            .narrow = 0.069,
            .wide = -0.049,
            .vector = 0.021,
            .stride = {-0.076, -0.047},
            .streaming = -0.004,
            .best_l2_ns = 1536,
            .longest_delay_ns = 2047};
  }

  [[nodiscard]] Footprint footprint(const Workload& workload, const Policy& policy) const override {
    const int bytes = item_bytes(workload);
    const bool exchanges = exchanges_whole_tile(policy[load]) || exchanges_whole_tile(policy[store]);
    return {workload.bytes(0), exchanges ? bytes : 0, 1 + ((bytes + 2) / 4)};
  }
};

} // namespace

const Primitive& scan_primitive() {
  static const Scan primitive;
  return primitive;
}

const Primitive& native_scan() {
  static const NativePrimitive primitive(scan_primitive(), {});
  return primitive;
}

} // namespace primtune
