// rocprim::inclusive_scan and exclusive_scan, which look back in every version.
#include "operations/common/rocprim.hpp"
#include "operations/scan/operation.hpp"

namespace primtune {

namespace {

class RocprimScan final : public RocprimImplementation {
public:
  explicit RocprimScan(int generation) : RocprimImplementation(scan_operation(), generation) {}

  [[nodiscard]] Strings form_parameters() const override { return {"Form"}; }

  [[nodiscard]] Space space(const Workload& /*workload*/) const override {
    Space space = shape_space(init_bound, 64);
    space.axes.insert(space.axes.end(), {transfer_axis("load", Axis::Role::shape),
                                         transfer_axis("store", Axis::Role::detail), scan_axis()});
    return space;
  }

  [[nodiscard]] std::vector<Form> forms(int /*library_series*/) const override {
    return {{"inclusive", 0}, {"exclusive", 1}};
  }

  [[nodiscard]] std::optional<std::string> prune(const Workload& workload, const Policy& policy, int stock_tile,
                                                 int library_series) const override {
    // Before ROCm 6 it compiles, and the code object tells.
    if (description().family.first_series != rocprim_5 && policy[threads] > init_bound) {
      return fmt::format("rocPRIM's scan takes blocks of at most {} threads", init_bound);
    }
    return RocprimImplementation::prune(workload, policy, stock_tile, library_series);
  }

  [[nodiscard]] Program program(const Policy& policy, RuntimeAxes /*runtime*/,
                                const std::string& /*name*/) const override {
    const std::string config = fmt::format("scan_config*ILj{}ELj{}E*load_methodE{}E*store_methodE{}E*algorithmE{}E",
                                           policy[threads], policy[items], policy[load], policy[store], policy[scan]);
    // A kernel has a name, or it runs the first or the second lambda of the host function.
    const auto kernel = [&](const char* name, const char* lambda) {
      return fmt::format("*{1}*{0}*|*trampoline_kernel*{0}*_E{2}_NS?_23default_config_selector*", config, name, lambda);
    };
    return {.tile = policy[threads] * policy[items],
            .launches = {{"*init_lookback_scan_state_kernel*", policy[threads]},
                         {kernel("single_scan_kernel", "0"), policy[threads]},
                         {kernel("lookback_scan_kernel", ""), policy[threads]}}};
  }

  [[nodiscard]] LaunchPlan plan(const Program& program, const Operands& operands) const override {
    const auto value_bytes = static_cast<std::uint64_t>(operands.layout.buffers[0].element_bytes);
    const auto [state, state_bytes] = lookback_state(program, operands, value_bytes);
    // Before ROCm 6, a block takes its tile's number from a counter behind the state.
    const bool has_counter = description().family.first_series == rocprim_5;
    LaunchPlan plan{.storage_bytes = has_counter ? aligned(state_bytes) + sizeof(unsigned) : state_bytes};
    const KernelArgument block_id = launches_lambdas(program) ? add_block_id(plan, operands) : stateless();

    const auto tiles = static_cast<unsigned>(blocks_for(operands.items, static_cast<std::uint64_t>(program.tile)));
    const int block = program.values[threads];
    std::byte* const in = operands.buffers[0];
    std::byte* const out = operands.buffers[1];
    const KernelArgument no_initial_value = KernelArgument::unread(value_bytes);
    if (tiles == 1) {
      plan.steps = {{program.launches[1].kernel, 1, block, {in, operands.items, no_initial_value, out, stateless()}}};
      if (launches_lambdas(program)) {
        plan.steps[0].arguments = {
            KernelArgument::of_members({in, operands.items, no_initial_value, stateless(), out})};
      }
    }
    if (tiles <= 1) {
      return plan;
    }
    std::vector<KernelArgument> init{state, tiles};
    std::vector<KernelArgument> main{in, out, operands.items, no_initial_value, stateless(), state, tiles};
    if (has_counter) {
      init.emplace_back(operands.in_storage(aligned(state_bytes)));
      main.push_back(init.back());
    }
    // The rest chain the launches of an input that is too long for one grid.
    const KernelArgument none = KernelArgument::zeros(sizeof(void*));
    if (launches_lambdas(program)) {
      const std::uint64_t zero = 0;
      const std::uint64_t grids = 1;
      init.push_back(block_id);
      main = {KernelArgument::of_members({in, zero, out, operands.items, no_initial_value, stateless(), state, tiles,
                                          none, none, zero, grids, block_id})};
    } else {
      main.insert(main.end(), {none, none, false, false});
    }
    init.insert(init.end(), {0U, none});
    plan.steps = {{program.launches[0].kernel, blocks_for(tiles, static_cast<std::uint64_t>(block)), block, init},
                  {program.launches[2].kernel, tiles, block, main}};
    return plan;
  }

private:
  enum ScanAxis : std::size_t { load = items + 1, store, scan };

  // The kernel that clears the look-back state is launched with the scan's block, and has this bound.
  static constexpr int init_bound = 256;

  [[nodiscard]] int shared_bytes_per_item(const Workload& workload, const Policy& policy) const override {
    return is_exchanged(policy[load]) || is_exchanged(policy[store]) ? workload.layout().buffers[0].element_bytes : 0;
  }
};

} // namespace

OwnedImplementation rocprim_5_scan() { return std::make_unique<RocprimScan>(rocprim_5); }

OwnedImplementation rocprim_6_scan() { return std::make_unique<RocprimScan>(rocprim_6); }

OwnedImplementation rocprim_6_4_scan() { return std::make_unique<RocprimScan>(rocprim_6_4); }

} // namespace primtune
