// cub::DeviceScan.
#include "primitives/native.hpp"
#include "primitives/scanning.hpp"

namespace primtune {
namespace {

class Scan final : public ScanningPrimitive {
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
    // A user's type has one space whatever its size, since trials do not record that.
    const bool is_narrow = item_bytes(workload) <= 2 && workload.custom->find(workload.arguments[0]) == nullptr;
    return scanning_space(workload, 0, is_narrow ? 128 : 64);
  }

  [[nodiscard]] Layout layout(const Workload& workload) const override {
    using Role = BufferLayout::Role;
    return {
        .buffers = {buffer_of(workload, 0, "input", Role::input), buffer_of(workload, 0, "output", Role::item_output)},
        .may_run_in_place = true};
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
    return {workload.bytes(0), exchanges_items(policy) ? bytes : 0, 1 + ((bytes + 2) / 4)};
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
