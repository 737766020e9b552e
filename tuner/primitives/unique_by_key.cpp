// cub::DeviceSelect::UniqueByKey.
#include "primitives/lookback.hpp"
#include "primitives/stock_tunings.hpp"

#include <algorithm>

namespace primtune {
namespace {

// The arguments are the key and the value.
StockPolicy unique_by_key_stock_policy(const StockQuestion& question) {
  const int key = covered_bytes(question.arguments[0].type);
  const int value = covered_bytes(question.arguments[1].type);
  if (!has_tunings(question.arch) || key == 16) {
    return StockPolicy::fallback;
  }
  if (key == 0 || value == 0) {
    return StockPolicy::unknown;
  }
  const bool is_left_out = value == 16 && question.arch.number < 90 && (key == 2 || key == 4);
  return is_left_out ? StockPolicy::fallback : StockPolicy::tuned;
}

class UniqueByKey final : public LookbackPrimitive {
public:
  [[nodiscard]] const Description& description() const override {
    static const Description description{
        .prefix = "ubk",
        .stem = "unique_by_key",
        .header = "tuning_unique.cuh",
        .parameters = {{"Key", ParameterKind::element}, {"Value", ParameterKind::element}},
        .form_parameters = {"Offset"},
        .extended_workloads = {"i32.i32", "i32.i64", "i64.i64"},
        .sources = {"*/unique_by_key.cuh", "fixtures/unique.cuh"}};
    return description;
  }

  [[nodiscard]] Space space(const Workload& /*workload*/) const override { return common_space({.max_items = 40}); }

  [[nodiscard]] Layout layout(const Workload& workload) const override {
    using Role = BufferLayout::Role;
    return {.buffers = {buffer_of(workload, 0, "keys", Role::input), buffer_of(workload, 1, "values", Role::input),
                        buffer_of(workload, 0, "unique keys", Role::run_output),
                        buffer_of(workload, 1, "kept values", Role::run_output), run_count()},
            .cells = CellKind::runs,
            .watches_stocks_waves = true};
  }

  [[nodiscard]] KernelSignature signature() const override {
    using enum KernelParameter::Role;
    return {.prefix = description().prefix,
            .api = "cub::DeviceSelect::UniqueByKey",
            .kernel = "DeviceUniqueByKeySweepKernel",
            .choosers = choosers_in("unique_by_key"),
            .parameters = {{policy},
                           {elements, "keys", 0},
                           {elements, "values", 1},
                           {elements, "unique keys", 0},
                           {elements, "kept values", 1},
                           {run_count, "count of selected items"},
                           {ignored},
                           {equality},
                           {offset},
                           {.since = 300, .before = 304}},
            .policy_arguments = 2,
            .stock_policy = unique_by_key_stock_policy};
  }

private:
  // From sweeps on an H100.
  [[nodiscard]] Tendencies tendencies() const override { return with_best_l2_ns(1536); }

  [[nodiscard]] Footprint footprint(const Workload& workload, const Policy& /*policy*/) const override {
    const int key = workload.bytes(0);
    const int value = workload.bytes(1);
    // Keys and then values pass through the same shared memory.
    return {std::max(key, value), std::max(key, value), 2 + ((key + 3) / 4) + ((value + 3) / 4)};
  }
};

} // namespace

const Primitive& unique_by_key_primitive() {
  static const UniqueByKey primitive;
  return primitive;
}

} // namespace primtune
