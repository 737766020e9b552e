// cub::DeviceRunLengthEncode::Encode.
#include "operations/common/cub_lookback.hpp"
#include "operations/common/stock_tunings.hpp"
#include "operations/encode/operation.hpp"
#include "operations/reduce_by_key/operation.hpp"

namespace primtune {
namespace {

class Encode final : public CubLookback {
public:
  Encode() : CubLookback(encode_operation()) {}

  [[nodiscard]] Space space(const Workload& /*workload*/) const override { return common_space({.max_items = 40}); }

  [[nodiscard]] std::vector<Form> forms(int library_series) const override { return run_length_forms(library_series); }

  [[nodiscard]] KernelSignature signature() const override {
    using enum KernelParameter::Role;
    return {.prefix = encode_operation().prefix,
            .api = "cub::DeviceRunLengthEncode::Encode",
            .kernel = "DeviceReduceByKeyKernel",
            .choosers = choosers_in("rle::encode"),
            .parameters = {{policy},
                           {elements, "keys", 0},
                           {elements, "unique keys", 0},
                           {ignored, "values"},
                           {lengths, "lengths", 1},
                           {run_count, "run count"},
                           {ignored},
                           {equality, "equality"},
                           {ignored, "operator"},
                           {offset},
                           {ignored, "accumulator"},
                           {streaming, "", 0, 301}},
            .policy_arguments = 2,
            .stock_policy = run_length_stock_policy,
            .borrows_kernel = true,
            .takes_other_spellings = true,
            .policy_names = {"length", "key"},
            // Lengths that are no integers are summed like any values.
            .native_kernels = {
                {"RunLengths<_, {keys}, {equality}, EncodedRuns<_, {unique keys}, {lengths}, {run count}>, {offset}>",
                 encode_operation().prefix,
                 {"key", "accumulator"},
                 counts_items},
                {"ReduceByKey<_, _, {keys}, {unique keys}, {values}, {lengths}, {run count}, {equality}, {operator}, "
                 "{offset}>",
                 reduce_by_key_operation().prefix,
                 {"key", "accumulator"}}}};
  }

private:
  [[nodiscard]] Footprint footprint(const Workload& workload, const Policy& /*policy*/) const override {
    const int key = workload.bytes(0);
    const int length = workload.bytes(1);
    // The whole tile passes through shared memory as key-length pairs, padded to the wider of the two.
    return {key, 2 * std::max(key, length), 2 + ((key + 3) / 4) + (length / 4)};
  }
};

} // namespace

OwnedImplementation cub_encode() { return std::make_unique<Encode>(); }

} // namespace primtune
