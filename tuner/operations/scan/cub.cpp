// cub::DeviceScan.
#include "operations/common/cub_scanning.hpp"
#include "operations/common/stock_tunings.hpp"
#include "operations/scan/operation.hpp"

namespace primtune {
namespace {

// Scan's arguments are the input, the output, the accumulator, the offset, the operator, and from 3.5 a stable order.
StockPolicy lookback_scan_policy(const StockQuestion& question) {
  const auto& [series, arch, arguments] = question;
  const bool has_selectors = series >= first_series_with_selectors;
  const std::string& accumulator = arguments[2].type;
  const std::string& op = arguments[4].type;
  const int bytes = covered_bytes(accumulator);
  if (has_selectors && (bytes == 0 || is_short_float(accumulator))) {
    return StockPolicy::fallback;
  }
  if (has_tunings(arch) && is_cub_operator(op, series)) {
    return tuned_if_covered(accumulator);
  }
  // What is left are the tunings for sums alone, which also look at the items and the offset.
  const bool is_wide = covered_bytes(arguments[3].type) == 8;
  const bool is_turing = series >= 302 && arch.number >= 75 && arch.number < 80 && is_wide;
  if (!is_cub_sum(op) || (!is_turing && arch.number < 100)) {
    return StockPolicy::fallback;
  }
  const std::string& input = has_selectors ? arguments[0].element : arguments[0].type;
  const std::string& output = has_selectors ? arguments[1].element : arguments[1].type;
  if (is_turing && covered_bytes(input) != 0 && covered_bytes(input) != 4) {
    return StockPolicy::fallback;
  }
  if (bytes == 0 || input != accumulator || output != accumulator) {
    return StockPolicy::unknown;
  }
  const bool is_left_out = bytes == 16 || (is_wide && (bytes == 2 || accumulator == "double"));
  return is_left_out ? StockPolicy::fallback : StockPolicy::tuned;
}

// Where it can, a selector takes another scan algorithm, which has tunings from sm_100 to just before sm_120.
StockPolicy scan_stock_policy(const StockQuestion& question) {
  const auto& [series, arch, arguments] = question;
  const StockPolicy lookback = lookback_scan_policy(question);
  const bool is_stable = arguments.size() > 5 && arguments[5].type == "true";
  if (series < first_series_with_selectors || arch.number < (is_stable ? 90 : 100)) {
    return lookback;
  }
  const bool has_own_tunings = arch.number >= 100 && arch.number < 120;
  const StockPolicy other = has_own_tunings ? StockPolicy::tuned : StockPolicy::fallback;
  const bool is_plain = covered_bytes(arguments[0].element) != 0 && covered_bytes(arguments[1].element) != 0 &&
                        covered_bytes(arguments[2].type) != 0;
  // On sm_120 the choice turns on the version of nvcc.
  if (is_plain && arch.number != 120) {
    return other;
  }
  return lookback == other ? other : StockPolicy::unknown;
}

class Scan final : public CubScanning {
public:
  Scan() : CubScanning(scan_operation()) {}

  [[nodiscard]] Space space(const Workload& workload) const override {
    // A user's type has one space whatever its size, since trials do not record that.
    const bool is_narrow = item_bytes(workload) <= 2 && workload.custom->find(workload.arguments[0]) == nullptr;
    return scanning_space(workload, 0, is_narrow ? 128 : 64);
  }

  // A JIT build has no initial value for a user's type or operator.
  [[nodiscard]] bool has_jit_build(const Workload& workload, const Form& form) const override {
    return workload.custom->types.empty() || form.name.starts_with("inclusive");
  }

  [[nodiscard]] KernelSignature signature() const override {
    using enum KernelParameter::Role;
    return {
        .prefix = scan_operation().prefix,
        .api = "cub::DeviceScan",
        .kernel = "DeviceScanKernel",
        .choosers = choosers_in("scan"),
        .parameters = {{policy},
                       {elements, "input", 0},
                       {elements, "output", 0},
                       {ignored},
                       {op, "operator", 1},
                       {initial_value, "initial value", 0},
                       {offset},
                       {accumulator, "accumulator", 0},
                       {force_inclusive, "inclusive"},
                       {unset_flag, "run-to-run determinism", 0, 305},
                       {ignored, "", 0, 300}},
        .policy_arguments = 5,
        .stock_policy = scan_stock_policy,
        .takes_other_spellings = true,
        .native_kernels = {{"Scan<_, {input}, {output}, {operator}, {initial value}>",
                            scan_operation().prefix,
                            {"accumulator"},
                            [](const NamedTypes& call) { return call.at("initial value").ends_with("cub::NullType"); }},
                           {"Scan<_, {input}, {output}, {operator}, FromValue<_, {inclusive}, {initial value}>>",
                            scan_operation().prefix,
                            {"accumulator"}}}};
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

OwnedImplementation cub_scan() { return std::make_unique<Scan>(); }

} // namespace primtune
