// cub::DeviceScan::InclusiveScanByKey and ExclusiveScanByKey.
#include "primitives/scanning.hpp"
#include "primitives/stock_tunings.hpp"

#include <algorithm>

namespace primtune {
namespace {

// The arguments are the key, or for a hub its iterator, the accumulator, the value and the operator.
StockPolicy scan_by_key_stock_policy(const StockQuestion& question) {
  const auto& [series, arch, arguments] = question;
  if (!has_tunings(arch) || !is_cub_operator(arguments[3].type, series)) {
    return StockPolicy::fallback;
  }
  const std::string& key = series < first_series_with_selectors ? arguments[0].element : arguments[0].type;
  if (series == 304 && covered_bytes(key) == 16 && is_short_float(arguments[1].type)) {
    return StockPolicy::fallback;
  }
  return covered_bytes(key) == 0 ? StockPolicy::unknown : tuned_if_covered(arguments[2].type);
}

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
            .may_run_in_place = true,
            .watches_stocks_waves = true};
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

  [[nodiscard]] KernelSignature signature() const override {
    using enum KernelParameter::Role;
    return {.prefix = description().prefix,
            .api = "cub::DeviceScan::InclusiveScanByKey or ExclusiveScanByKey",
            .kernel = "DeviceScanByKeyKernel",
            .choosers = choosers_in("scan_by_key"),
            .parameters = {{policy},
                           {elements, "keys", 0},
                           {elements, "values", 1},
                           {elements, "output", 1},
                           {ignored},
                           {equality},
                           {op, "operator", 2},
                           {plain_initial_value, "initial value", 1},
                           {offset},
                           {accumulator, "accumulator", 1},
                           {ignored}},
            .policy_arguments = 4,
            .stock_policy = scan_by_key_stock_policy};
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
