// cub::DeviceRunLengthEncode::Encode.
#include "primitives/lookback.hpp"
#include "primitives/native.hpp"
#include "primitives/stock_tunings.hpp"

#include <algorithm>

namespace primtune {
namespace {

class Encode final : public LookbackPrimitive {
public:
  [[nodiscard]] const Description& description() const override {
    static const Description description{
        .prefix = "rle",
        .stem = "encode",
        .header = "tuning_run_length_encode.cuh",
        .parameters = {{"Key", ParameterKind::element}, {"Length", ParameterKind::length}},
        .form_parameters = {"Offset"},
        .standard_workloads = {"i8.i32", "i16.i32", "i32.i32", "i64.i32", "i128.i32", "i8.i64", "i16.i64", "i32.i64",
                               "i64.i64", "i128.i64"}};
    return description;
  }

  [[nodiscard]] Space space(const Workload& /*workload*/) const override { return common_space({.max_items = 40}); }

  [[nodiscard]] Layout layout(const Workload& workload) const override {
    using Role = BufferLayout::Role;
    return {.buffers = {buffer_of(workload, 0, "keys", Role::input),
                        buffer_of(workload, 0, "unique keys", Role::run_output),
                        {"lengths", Role::run_output, workload.bytes(1)},
                        run_count()},
            .cells = CellKind::runs};
  }

  [[nodiscard]] std::vector<Form> forms(int library_series) const override { return run_length_forms(library_series); }

  [[nodiscard]] KernelSignature signature() const override {
    using enum KernelParameter::Role;
    return {.prefix = description().prefix,
            .api = "cub::DeviceRunLengthEncode::Encode",
            .kernel = "DeviceReduceByKeyKernel",
            .choosers = choosers_in("rle::encode"),
            .parameters = {{policy},
                           {elements, "keys", 0},
                           {elements, "unique keys", 0},
                           {ignored},
                           {lengths, "lengths", 1},
                           {run_count, "run count"},
                           {ignored},
                           {equality},
                           {ignored},
                           {offset},
                           {ignored},
                           {streaming, "", 0, 301}},
            .policy_arguments = 2,
            .stock_policy = run_length_stock_policy,
            .borrows_kernel = true};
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

const Primitive& encode_primitive() {
  static const Encode primitive;
  return primitive;
}

const Primitive& native_encode() {
  static const NativePrimitive primitive(encode_primitive(), {.takes_steps = true, .lists_beside_keys = true});
  return primitive;
}

} // namespace primtune
