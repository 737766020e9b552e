// cub::DeviceReduce::ReduceByKey.
#include "operations/common/cub_lookback.hpp"
#include "operations/common/stock_tunings.hpp"
#include "operations/encode/operation.hpp"
#include "operations/reduce_by_key/operation.hpp"

namespace primtune {
namespace {

// The arguments are the operator, the accumulator and the key.
StockPolicy reduce_by_key_stock_policy(const StockQuestion& question) {
  const auto& [series, arch, arguments] = question;
  if (!has_tunings(arch) || !is_cub_operator(arguments[0].type, series)) {
    return StockPolicy::fallback;
  }
  return covered_bytes(arguments[1].type) == 0 ? StockPolicy::unknown : tuned_if_covered(arguments[2].type);
}

class ReduceByKey final : public CubLookback {
public:
  ReduceByKey() : CubLookback(reduce_by_key_operation()) {}

  [[nodiscard]] Space space(const Workload& workload) const override {
    // A vectorised load cannot widen values to the accumulator.
    return common_space({.max_items = 40, .may_vectorize = total_bytes(workload) == workload.bytes(1)});
  }

  [[nodiscard]] bool has_jit_build(const Workload& /*workload*/, const Form& /*form*/) const override { return true; }

  [[nodiscard]] KernelSignature signature() const override {
    using enum KernelParameter::Role;
    return {
        .prefix = reduce_by_key_operation().prefix,
        .api = "cub::DeviceReduce::ReduceByKey",
        .kernel = "DeviceReduceByKeyKernel",
        .choosers = choosers_in("reduce_by_key"),
        .parameters = {{policy},
                       {elements, "keys", 0},
                       {elements, "unique keys", 0},
                       {elements, "values", 1},
                       {elements, "aggregates", 1},
                       {run_count, "run count"},
                       {ignored},
                       {equality, "equality"},
                       {op, "operator", 2},
                       {offset},
                       {accumulator, "accumulator", 1},
                       {streaming, "", 0, 301}},
        .policy_arguments = 3,
        .stock_policy = reduce_by_key_stock_policy,
        .thrust_algorithm = "thrust::reduce_by_key",
        .thrust_agent = "ReduceByKeyAgent",
        .thrust_parameters = {{ignored},
                              {elements, "keys", 0},
                              {elements, "values", 1},
                              {elements, "unique keys", 0},
                              {elements, "aggregates", 1},
                              {ignored},
                              {tile_state, "accumulator", 1},
                              {equality, "equality"},
                              {op, "operator", 2},
                              {ignored},
                              {ignored}},
        .thrust_replacements = {{"run count", "primtune::reduce_by_key::run_count"}},
        .takes_other_spellings = true,
        .policy_names = {"operator", "accumulator", "key"},
        .native_kernels = {
            {"RunLengths<_, {keys}, {equality}, EncodedRuns<_, {unique keys}, {aggregates}, {run count}>, {offset}>",
             encode_operation().prefix,
             {"key", "accumulator"},
             counts_items},
            {"ReduceByKey<_, _, {keys}, {unique keys}, {values}, {aggregates}, {run count}, {equality}, {operator}, "
             "{offset}>",
             reduce_by_key_operation().prefix,
             {"key", "accumulator"}}}};
  }

private:
  static int total_bytes(const Workload& workload) { return accumulator_bytes(workload, 1); }

  [[nodiscard]] Footprint footprint(const Workload& workload, const Policy& /*policy*/) const override {
    const int key = workload.bytes(0);
    const int widest = std::max(key, total_bytes(workload));
    // The whole tile passes through shared memory as key-value pairs, padded to the wider of the two.
    return {widest, 2 * widest, 2 + ((key + 3) / 4) + ((total_bytes(workload) + 3) / 4)};
  }
};

} // namespace

OwnedImplementation cub_reduce_by_key() { return std::make_unique<ReduceByKey>(); }

} // namespace primtune
