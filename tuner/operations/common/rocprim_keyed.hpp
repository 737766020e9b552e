// What rocprim::reduce_by_key and run_length_encode share in every version: encode sums a constant 1 over each run.
#pragma once

#include "operations/common/rocprim.hpp"

namespace primtune {

class RocprimKeyed : public RocprimImplementation {
public:
  [[nodiscard]] std::vector<Form> forms(int /*library_series*/) const override { return {{"default", 0}}; }

  [[nodiscard]] Strings form_parameters() const override { return {}; }

protected:
  using RocprimImplementation::RocprimImplementation;

  struct KeyedOperands {
    std::byte* keys;
    KernelArgument values;
    std::byte* unique;
    std::byte* totals;
    std::byte* count;
  };

  static bool has_values(const Layout& layout) { return layout.buffers[1].role == BufferLayout::Role::input; }

  static std::uint64_t total_bytes(const Layout& layout) {
    return has_values(layout) ? static_cast<std::uint64_t>(layout.buffers[1].element_bytes) : sizeof(unsigned);
  }

  static KeyedOperands keyed(const Operands& operands) {
    const Buffers& buffers = operands.buffers;
    if (has_values(operands.layout)) {
      return {buffers[0], buffers[1], buffers[2], buffers[3], buffers[4]};
    }
    // A rocprim::constant_iterator: its value and its position.
    return {buffers[0], KernelArgument::of_members({1U, std::uint64_t{0}}), buffers[1], buffers[2], buffers[3]};
  }

private:
  // Whatever the loads, keys and totals pass through LDS in turn.
  [[nodiscard]] int shared_bytes_per_item(const Workload& workload, const Policy& /*policy*/) const override {
    const Layout buffers = workload.layout();
    return std::max(buffers.buffers[0].element_bytes, static_cast<int>(total_bytes(buffers)));
  }
};

} // namespace primtune
