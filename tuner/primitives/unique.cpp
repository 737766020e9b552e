// cub::DeviceSelect::Unique.
#include "primitives/lookback.hpp"

namespace primtune {
namespace {

class Unique final : public LookbackPrimitive {
public:
  [[nodiscard]] const Description& description() const override {
    static const Description description{.prefix = "unique",
                                         .stem = "unique",
                                         .header = "tuning_unique.cuh",
                                         .parameters = {{"T", ParameterKind::element}},
                                         .form_parameters = {"Offset"},
                                         .extended_workloads = {"i8", "i32", "i64", "f32"},
                                         .sources = {"*/unique.cuh"}};
    return description;
  }

  [[nodiscard]] Space space(const Workload& /*workload*/) const override { return common_space({.max_items = 48}); }

  [[nodiscard]] Layout layout(const Workload& workload) const override {
    using Role = BufferLayout::Role;
    return {.buffers = {buffer_of(workload, 0, "keys", Role::input),
                        buffer_of(workload, 0, "unique keys", Role::run_output), run_count()},
            .cells = CellKind::runs};
  }

  // CUB takes every item count as 64 bits.
  [[nodiscard]] std::vector<Form> forms(int /*library_series*/) const override { return {{"offset64", 0}}; }

private:
  [[nodiscard]] Footprint footprint(const Workload& workload, const Policy& /*policy*/) const override {
    const int key = workload.bytes(0);
    return {key, key, 2 + ((key + 3) / 4)};
  }
};

} // namespace

const Primitive& unique_primitive() {
  static const Unique primitive;
  return primitive;
}

} // namespace primtune
