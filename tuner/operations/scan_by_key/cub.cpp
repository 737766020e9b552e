// cub::DeviceScan::InclusiveScanByKey and ExclusiveScanByKey.
#include "operations/common/cub_scanning.hpp"
#include "operations/common/stock_tunings.hpp"
#include "operations/scan_by_key/operation.hpp"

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

class ScanByKey final : public CubScanning {
public:
  ScanByKey() : CubScanning(scan_by_key_operation()) {}

  [[nodiscard]] Space space(const Workload& workload) const override { return scanning_space(workload, 1, 40); }

  // The kernels also take the tile's size, and room for the key before each tile.
  [[nodiscard]] LaunchPlan plan(const Program& program, const Operands& operands) const override {
    LaunchPlan plan = CubLookback::plan(program, operands);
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
    const std::string& prefix = scan_by_key_operation().prefix;
    const std::string job_arguments = "<_, _, {keys}, {values}, {output}, {equality}, {operator}, {initial value}>";
    return {.prefix = prefix,
            .api = "cub::DeviceScan::InclusiveScanByKey or ExclusiveScanByKey",
            .kernel = "DeviceScanByKeyKernel",
            .choosers = choosers_in("scan_by_key"),
            .parameters = {{policy},
                           {elements, "keys", 0},
                           {elements, "values", 1},
                           {elements, "output", 1},
                           {ignored},
                           {equality, "equality"},
                           {op, "operator", 2},
                           {plain_initial_value, "initial value", 1},
                           {offset},
                           {accumulator, "accumulator", 1},
                           {ignored, "key"}},
            .policy_arguments = 4,
            .stock_policy = scan_by_key_stock_policy,
            .native_kernels = {{"NumberRuns" + job_arguments, prefix, {"key", "accumulator"}, counts_items},
                               {"ScanByKey" + job_arguments, prefix, {"key", "accumulator"}}}};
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

OwnedImplementation cub_scan_by_key() { return std::make_unique<ScanByKey>(); }

} // namespace primtune
