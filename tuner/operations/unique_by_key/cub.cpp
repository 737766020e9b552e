// cub::DeviceSelect::UniqueByKey.
#include "operations/common/cub_lookback.hpp"
#include "operations/common/stock_tunings.hpp"
#include "operations/unique_by_key/operation.hpp"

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

class UniqueByKey final : public CubLookback {
public:
  UniqueByKey() : CubLookback(unique_by_key_operation()) {}

  [[nodiscard]] Space space(const Workload& /*workload*/) const override { return common_space({.max_items = 40}); }

  [[nodiscard]] KernelSignature signature() const override {
    using enum KernelParameter::Role;
    return {.prefix = unique_by_key_operation().prefix,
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
                           {equality, "equality"},
                           {offset},
                           {.since = 300, .before = 304}},
            .policy_arguments = 2,
            .stock_policy = unique_by_key_stock_policy,
            .opt_in_takes_typed_equality = true,
            .policy_names = {"key", "value"},
            .native_kernels = {{"selection::Compaction<_, _, {keys}, {unique keys}, {values}, {kept values}, "
                                "{count of selected items}, selection::FirstOfRun<{equality}>, {offset}>",
                                unique_by_key_operation().prefix,
                                {"key", "value"}}}};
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

OwnedImplementation cub_unique_by_key() { return std::make_unique<UniqueByKey>(); }

} // namespace primtune
