// cub::DeviceScan::InclusiveScanByKey and ExclusiveScanByKey.
#include "primitives/scanning.hpp"

#include <algorithm>

namespace primtune {
namespace {

class ScanByKey final : public ScanningPrimitive {
public:
  [[nodiscard]] const Description& description() const override {
    static const Description description{
        .prefix = "sbk",
        .stem = "scan_by_key",
        .header = "tuning_scan_by_key.cuh",
        .parameters = {{"Key", ParameterKind::element}, {"Value", ParameterKind::element}, {"Op", ParameterKind::op}},
        .form_parameters = {"Form", "Offset"},
        .extended_workloads = {"i32.i32.sum", "i64.i64.sum", "i32.f32.sum", "i64.f32.sum"},
        .sources = {"*/scan_by_key.cuh"}};
    return description;
  }

  [[nodiscard]] Space space(const Workload& workload) const override { return scanning_space(workload, 1, 40); }

  [[nodiscard]] Layout layout(const Workload& workload) const override {
    using Role = BufferLayout::Role;
    return {.buffers = {buffer_of(workload, 0, "keys", Role::input), buffer_of(workload, 1, "values", Role::input),
                        buffer_of(workload, 1, "output", Role::item_output)},
            .cells = CellKind::runs,
            .may_run_in_place = true};
  }

  // The kernels also take the tile's size, and room for the key before each tile.
  [[nodiscard]] LaunchPlan plan(const Program& program, const Operands& operands) const override {
    LaunchPlan plan = LookbackPrimitive::plan(program, operands);
    for (Step& step : plan.steps) {
      step.arguments.at(operands.layout.buffers.size()) = operands.in_storage(plan.storage_bytes);
      step.arguments.back() = program.tile;
    }
    const std::uint64_t tiles = blocks_for(operands.items, static_cast<std::uint64_t>(program.tile));
    plan.storage_bytes += aligned(tiles * static_cast<std::uint64_t>(operands.layout.buffers[0].element_bytes));
    return plan;
  }

private:
  [[nodiscard]] Footprint footprint(const Workload& workload, const Policy& policy) const override {
    const int key = workload.bytes(0);
    const int total = accumulator_bytes(workload, 1);
    const int widest = std::max(key, total);
    const int stored = exchanges_items(policy) ? total : 0;
    return {widest, exchanges_whole_tile(policy[load]) ? widest : stored, 2 + ((key + 3) / 4) + ((total + 3) / 4)};
  }
};

} // namespace

const Primitive& scan_by_key_primitive() {
  static const ScanByKey primitive;
  return primitive;
}

} // namespace primtune
