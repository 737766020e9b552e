#include "operations/common/cub_lookback.hpp"

#include "operations/common/pruning.hpp"

namespace primtune {

Space CubLookback::common_space(const Limits& limits) {
  using Role = Axis::Role;
  // Striped loads are missing because these agents expect blocked items, and give wrong results with them.
  std::vector<int> loads{direct, transpose, warp_transpose, timesliced};
  if (limits.may_vectorize) {
    loads.push_back(vectorize);
  }
  Space space;
  space.axes = {numeric_axis("threads", Role::shape, 32, 1024, 32),
                numeric_axis("items", Role::shape, 1, limits.max_items, 1),
                transfer_axis("load", Role::shape, loads),
                modifier_axis(limits.may_use_ldg),
                scan_axis(),
                labelled_axis("delay", Role::runtime,
                              {{no_delay, "none"},
                               {fixed_delay, "fixed"},
                               {2, "backoff"},
                               {3, "backoff_jitter"},
                               {4, "backoff_jitter_window"},
                               {5, "backon_jitter_window"},
                               {6, "backon_jitter"},
                               {7, "backon"}}),
                numeric_axis("delay_ns", Role::runtime, 0, 2400, 1, 4),
                numeric_axis("l2_ns", Role::runtime, 0, 2400, 1, 5)};
  space.normalise = [](Policy& policy) {
    if (policy[delay] == no_delay) {
      policy[delay_ns] = 0;
    }
  };
  return space;
}

std::vector<Form> CubLookback::run_length_forms(int library_series) {
  if (library_series < 301) {
    return {{"offset32", 0}};
  }
  return {{"offset32", 0}, {"offset64", 1}};
}

std::optional<std::string> CubLookback::prune(const Workload& workload, const Policy& policy, int stock_tile,
                                              int library_series) const {
  const Footprint needs = footprint(workload, policy);
  const int tile = policy[threads] * policy[items];
  const int bytes = tile * needs.shared_bytes;
  if (bytes > max_shared_bytes) {
    return too_much_shared_memory(bytes);
  }
  if (workload.is_class() && policy[load] == vectorize) {
    return "a vectorised load does not compile where items are converted";
  }
  if (auto reason = why_not_for_a_class(workload, policy[threads], bytes)) {
    return reason;
  }
  if (auto reason = why_less_repeatable(workload, tile, stock_tile)) {
    return reason;
  }
  // The check catches most of these, but each crash costs a new worker, and the prior favours them.
  return CubLookback::known_fault(policy, library_series);
}

std::optional<std::string> CubLookback::known_fault(const Policy& policy, int library_series) const {
  if (library_series < 300 && policy[load] == vectorize) {
    return "before CCCL 3.0, vectorised loads fault on unaligned pointers";
  }
  return std::nullopt;
}

Policy CubLookback::built_as(const Policy& policy, RuntimeAxes runtime) const {
  Policy built = policy;
  if (runtime == RuntimeAxes::left_open) {
    built[delay] = policy[delay] <= fixed_delay ? fixed_delay : fixed_delay + 1;
    built[delay_ns] = built[l2_ns] = 0;
  }
  return built;
}

std::string CubLookback::variant_source(const std::string& name, const std::optional<Policy>& policy,
                                        RuntimeAxes runtime) const {
  std::string row = "kernel::stock";
  if (policy) {
    row = fmt::format("detail::row<0, {}>", fmt::join(built_as(*policy, runtime), ", "));
    if (runtime == RuntimeAxes::left_open) {
      row = fmt::format("with_delay<{}, runtime_{}_delay>", row,
                        (*policy)[delay] <= fixed_delay ? "fixed" : "exponential");
    }
  }
  return fmt::format("PRIMTUNE_VARIANT({}, {})\n", name, row);
}

Program CubLookback::program(const Policy& policy, RuntimeAxes runtime, const std::string& name) const {
  constexpr int init_threads = 128;
  Program program;
  program.tile = policy[threads] * policy[items];
  program.launches = {{"init", init_threads}, {"main_" + name, policy[threads]}};
  if (runtime == RuntimeAxes::left_open) {
    program.runtime_values = {policy[delay], policy[delay_ns], policy[l2_ns]};
  }
  return program;
}

LaunchPlan CubLookback::plan(const Program& program, const Operands& operands) const {
  const std::uint64_t tiles = blocks_for(operands.items, static_cast<std::uint64_t>(program.tile));
  // Room for the widest look-back entry, and for the warp of padding in front of the tiles.
  const int widest = std::ranges::max(operands.layout.buffers, {}, &BufferLayout::element_bytes).element_bytes;
  const std::uint64_t array_bytes = aligned((tiles + 32) * 2 * static_cast<std::uint64_t>(std::max(32, widest)));
  const std::array state{operands.in_storage(0), operands.in_storage(array_bytes),
                         operands.in_storage(2 * array_bytes)};
  const OperationCall defaults{};
  // The kernel takes as many bytes of each as its parameter has: one pointer of the state or three, and so on.
  std::vector<KernelArgument> arguments(operands.buffers.begin(), operands.buffers.end());
  arguments.insert(arguments.end(),
                   {state, operands.items, static_cast<int>(tiles), defaults.first_tile, defaults.one});
  LaunchPlan plan{.storage_bytes = state.size() * array_bytes};
  // The first kernel also writes the count of runs, which an empty input has too.
  const Launch& init = program.launches.front();
  const std::uint64_t init_blocks =
      blocks_for(std::max<std::uint64_t>(1, tiles), static_cast<std::uint64_t>(init.threads));
  plan.steps.push_back({init.kernel, init_blocks, init.threads, arguments});
  if (tiles > 0) {
    plan.steps.push_back({program.launches.back().kernel, tiles, program.launches.back().threads, arguments});
  }
  return plan;
}

std::string CubLookback::brief(const Workload& workload, const Policy& policy) const {
  const Space axes = space(workload);
  const auto label = [&](std::size_t axis) { return axes.axes[axis].format(policy[axis]); };
  std::string text = fmt::format("{}x{} {}", policy[threads], policy[items], label(load));
  text += policy[modifier] == 0 ? "" : "/" + label(modifier);
  text += policy[scan] == warp_scans ? "" : " " + label(scan);
  if (policy.size() > store && label(store) != "warp_transpose" && label(store) != "false") {
    text += " " + axes.axes[store].name + "=" + label(store);
  }
  return text + fmt::format(" {}({},{})", label(delay), policy[delay_ns], policy[l2_ns]);
}

// primtune::detail::row has a value for how to store, whether or not that is an axis.
std::vector<int> CubLookback::row_values(const Policy& policy) const {
  std::vector<int> values = policy;
  values.resize(store + 1);
  return values;
}

Strings CubLookback::row_members(const Workload& workload, const Policy& policy) const {
  const Space axes = space(workload);
  const auto label = [&](std::size_t axis) { return axes.axes[axis].format(policy[axis]); };
  std::string constructor = fmt::format("no_delay_constructor_t<{}>", policy[l2_ns]);
  if (policy[delay] != no_delay) {
    constructor = fmt::format("{}_constructor_t<{}, {}>",
                              policy[delay] == fixed_delay ? "fixed_delay" : "exponential_" + label(delay),
                              policy[delay_ns], policy[l2_ns]);
  }
  return {number_member("threads", policy[threads]),
          number_member("items", policy[items]),
          enumerator_member("load_algorithm", "BLOCK_LOAD", label(load)),
          enumerator_member("load_modifier", "LOAD", label(modifier)),
          enumerator_member("scan_algorithm", "BLOCK_SCAN", label(scan)),
          fmt::format("using delay_constructor = cub::detail::{};", constructor)};
}

} // namespace primtune
