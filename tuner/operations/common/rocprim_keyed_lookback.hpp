// Reduce-by-key and encode from ROCm 6 on: one pass with a look-back.
#pragma once

#include "operations/common/rocprim_keyed.hpp"

namespace primtune {

class RocprimKeyedLookback final : public RocprimKeyed {
public:
  RocprimKeyedLookback(const Operation& operation, int generation) : RocprimKeyed(operation, generation) {}

  [[nodiscard]] Space space(const Workload& /*workload*/) const override {
    Space space = shape_space(512, 32);
    space.axes.insert(space.axes.end(), {transfer_axis("load", Axis::Role::shape),
                                         transfer_axis("value_load", Axis::Role::detail), scan_axis()});
    if (has_tiles()) {
      space.axes.push_back(numeric_axis("tiles", Axis::Role::detail, 1, 4, 1));
    }
    return space;
  }

  [[nodiscard]] Program program(const Policy& policy, RuntimeAxes /*runtime*/,
                                const std::string& /*name*/) const override {
    // The second load method's type is mangled as a reference back to the first's.
    const std::string main = fmt::format(
        "*kernelI*reduce_by_key_config*ILj{}ELj{}E*load_methodE{}ELS?_{}E*algorithmE{}ELj{}E*", policy[threads],
        policy[items], policy[load], policy[value_load], policy[scan], has_tiles() ? policy[tiles] : 1);
    return {.tile = policy[threads] * policy[items],
            .launches = {{"*reduce_by_key*init_kernel*", policy[threads]}, {main, policy[threads]}}};
  }

  [[nodiscard]] LaunchPlan plan(const Program& program, const Operands& operands) const override {
    // The state's value is a count of runs and a total.
    const std::uint64_t alignment = std::max(total_bytes(operands.layout), sizeof(unsigned));
    const auto [state, state_bytes] = lookback_state(program, operands, 2 * alignment);
    const std::uint64_t counter_at = aligned(state_bytes, sizeof(unsigned));
    LaunchPlan plan{.storage_bytes = has_tiles() ? counter_at + sizeof(unsigned) : state_bytes};
    const KernelArgument block_id = launches_lambdas(program) ? add_block_id(plan, operands) : stateless();

    const auto [keys, values, unique, totals, count] = keyed(operands);
    if (operands.items == 0) {
      plan.zeroed = {count, count == nullptr ? 0 : sizeof(int)};
      return plan;
    }
    const std::uint64_t all_tiles = blocks_for(operands.items, static_cast<std::uint64_t>(program.tile));
    const auto last_tile = static_cast<unsigned>(all_tiles - 1);
    const int block = program.values[threads];
    const int init_block = program.library_series >= 303 ? 256 : block;
    // These chain the launches of an input that is too long for one grid.
    const KernelArgument none = KernelArgument::zeros(sizeof(void*));
    const std::uint64_t zero = 0;

    Step init{
        program.launches[0].kernel, blocks_for(all_tiles, static_cast<std::uint64_t>(init_block)), init_block, {}};
    Step main{program.launches[1].kernel, all_tiles, block, {}};
    if (has_tiles()) {
      std::byte* const counter = operands.in_storage(counter_at);
      init.arguments = {state, last_tile + 1, counter, true, last_tile, none, none};
      main.blocks = blocks_for(all_tiles, static_cast<std::uint64_t>(program.values[tiles]));
      main.arguments = {keys,    values, unique,    totals,         count, stateless(), stateless(), state,
                        counter, zero,   all_tiles, operands.items, none,  none,        all_tiles};
    } else if (launches_lambdas(program)) {
      init.arguments = {state, last_tile + 1, true, last_tile, none, none, block_id};
      main.arguments = {
          KernelArgument::of_members({keys, zero, values, unique, totals, count, stateless(), stateless(), state, zero,
                                      all_tiles, all_tiles, operands.items, none, none, block_id})};
    } else {
      init.arguments = {state, last_tile + 1, true, last_tile, none, none};
      main.arguments = {keys,  values, unique,    totals,         count, stateless(), stateless(),
                        state, zero,   all_tiles, operands.items, none,  none};
    }
    plan.steps = {init, main};
    return plan;
  }

private:
  enum KeyedAxis : std::size_t { load = items + 1, value_load, scan, tiles };

  // From ROCm 6.4 a block takes one tile, whatever its config says.
  [[nodiscard]] bool has_tiles() const { return description().family.first_series < rocprim_6_4; }
};

} // namespace primtune
