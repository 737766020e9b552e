// cub::DeviceSelect::UniqueByKey.
#include "primitives/lookback.hpp"

#include <algorithm>

namespace primtune {
namespace {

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
            .cells = CellKind::runs};
  }

private:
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
