// Reduce-by-key and encode up to ROCm 5.3: four kernels, in which each block walks a batch of tiles.
#pragma once

#include "operations/common/rocprim_keyed.hpp"

namespace primtune {

class RocprimKeyedBatches final : public RocprimKeyed {
public:
  explicit RocprimKeyedBatches(const Operation& operation) : RocprimKeyed(operation, rocprim_5) {}

  [[nodiscard]] Space space(const Workload& /*workload*/) const override {
    Space space = shape_space(1024, 32);
    space.axes.push_back(numeric_axis("carry_items", Axis::Role::detail, 1, 8, 1));
    return space;
  }

  [[nodiscard]] Program program(const Policy& policy, RuntimeAxes /*runtime*/,
                                const std::string& /*name*/) const override {
    const std::string tile = fmt::format("_kernelILj{}ELj{}E*", policy[threads], policy[items]);
    const std::string carries = fmt::format("_kernelILj{}ELj{}E*", carry_threads, policy[carry_items]);
    return {.tile = policy[threads] * policy[items],
            .launches = {{"*fill_unique_counts" + tile, policy[threads]},
                         {"*scan_unique_counts" + carries, carry_threads},
                         {"*scan_and_scatter_carry_outs" + carries, carry_threads},
                         {"*reduce_by_key" + tile, policy[threads]}}};
  }

  [[nodiscard]] LaunchPlan plan(const Program& program, const Operands& operands) const override {
    const auto size = static_cast<unsigned>(operands.items);
    const auto tiles = std::max(1U, static_cast<unsigned>(blocks_for(size, static_cast<std::uint64_t>(program.tile))));
    // One block scans the batches' counts and carries, which limits how many there can be.
    const auto most_batches = static_cast<unsigned>(carry_threads * program.values[carry_items]);
    const auto tiles_per_batch = static_cast<unsigned>(blocks_for(tiles, most_batches));
    const unsigned full_batches = ((tiles - 1) % most_batches) + 1;
    const unsigned batches = tiles_per_batch == 1 ? full_batches : most_batches;

    // A carry is a total, an unsigned and a bool.
    const std::uint64_t total = total_bytes(operands.layout);
    const std::uint64_t alignment = std::max(total, sizeof(unsigned));
    const std::uint64_t carry_bytes = aligned(alignment + sizeof(unsigned) + 1, alignment);
    const std::uint64_t carries_at = aligned(batches * sizeof(unsigned));
    const std::uint64_t leading_at = carries_at + aligned(batches * carry_bytes);
    std::byte* const counts = operands.storage;
    std::byte* const carries = operands.in_storage(carries_at);
    std::byte* const leading = operands.in_storage(leading_at);

    const auto [keys, values, unique, totals, count] = keyed(operands);
    const auto step = [&](std::size_t launch, std::uint64_t blocks, std::vector<KernelArgument> arguments) {
      return Step{program.launches[launch].kernel, blocks, program.launches[launch].threads, std::move(arguments)};
    };
    return {.storage_bytes = leading_at + aligned(batches * total),
            .steps = {step(0, batches, {keys, size, counts, stateless(), tiles_per_batch, full_batches}),
                      step(1, 1, {counts, count, batches}),
                      step(3, batches,
                           {keys, values, size, counts, carries, leading, unique, totals, stateless(), stateless(),
                            tiles_per_batch, full_batches}),
                      step(2, 1, {carries, leading, totals, stateless(), batches})}};
  }

private:
  static constexpr std::size_t carry_items = items + 1;
  static constexpr int carry_threads = 256;
};

} // namespace primtune
