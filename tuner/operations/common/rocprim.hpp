// What rocPRIM's implementations have in common.
#pragma once

#include "codegen/tunings.hpp"
#include "operations/common/pruning.hpp"
#include "platforms/rocm/platform.hpp"

#include <cmath>

namespace primtune {

class RocprimImplementation : public LibraryImplementation {
public:
  [[nodiscard]] std::optional<std::string> why_unsupported(const Workload& workload) const override {
    if (!workload.custom->types.empty()) {
      return "on AMD there are only the built-in types and operators; users' own are for CUB only";
    }
    if (workload.on_arrays().arguments != workload.arguments) {
      return "on AMD the rows are for arrays only";
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<std::string> prune(const Workload& workload, const Policy& policy, int stock_tile,
                                                 int library_series) const override {
    const int tile = policy[threads] * policy[items];
    // Stock's largest tile from ROCm 6.4. It leaves room for padding in the 64 KiB past which a kernel does not
    // compile.
    const int limit = library_series >= rocprim_6_4 ? 60 * 1024 : max_shared_bytes;
    if (const int bytes = tile * shared_bytes_per_item(workload, policy); bytes > limit) {
      return fmt::format("needs at least {} bytes of LDS, over the limit of {}", bytes, limit);
    }
    return why_less_repeatable(workload, tile, stock_tile);
  }

  // Fitted to no measurement. It leans towards what rocPRIM's own configs have in common: 256 threads with some 64
  // bytes of the widest input each, exchanged through LDS.
  [[nodiscard]] double prior(const Workload& workload, const Policy& policy) const override {
    const double bytes = policy[items] * std::max(4, shared_bytes_per_item(workload, policy));
    const double distance = std::pow(std::log(policy[threads] / 256.0), 2) + std::pow(std::log(bytes / 64), 2);
    return std::exp(-0.1 * distance) * (shared_bytes_per_item(workload, policy) == 0 ? 0.9 : 1);
  }

  [[nodiscard]] std::string variant_source(const std::string& name, const std::optional<Policy>& policy,
                                           RuntimeAxes /*runtime*/) const override {
    // The template defines `stock`. The axes' labels are the same for every workload.
    const std::string tuning = policy ? fmt::format("namespace primtune {{ struct {} {{ {} }}; }}\n", name,
                                                    join(row_members({}, *policy), " "))
                                      : "";
    return tuning + fmt::format("PRIMTUNE_VARIANT({})\n", policy ? name : "stock");
  }

  [[nodiscard]] std::string row_lookup() const override { return "knobs.hpp"; }

  [[nodiscard]] std::string brief(const Workload& workload, const Policy& policy) const override {
    const Strings parts = split(space(workload).format(policy), ' ');
    return fmt::format("{}x{} {}", policy[threads], policy[items], join({parts.begin() + 2, parts.end()}, " "));
  }

  [[nodiscard]] std::string row_signature(Arch arch, const Policy& policy) const override {
    // The mangled name of primtune::detail::selected.
    return fmt::format("8selectedILi{}EJLi{}EEE", arch.macro_value(), fmt::join(policy, "ELi"));
  }

  [[nodiscard]] Strings row_members(const Workload& workload, const Policy& policy) const override {
    const Space knobs = space(workload);
    Strings members;
    for (std::size_t i = 0; i < policy.size(); ++i) {
      const Axis& axis = knobs.axes[i];
      const std::string value = axis.format(policy[i]);
      const std::string transfer = axis.name == "store" ? "block_store" : "block_load";
      const std::string enumerator =
          axis.name == "scan" ? "block_scan_algorithm::" + value : fmt::format("{0}_method::{0}_{1}", transfer, value);
      members.push_back(axis.is_numeric() ? fmt::format("static constexpr int {} = {};", axis.name, value)
                                          : fmt::format("static constexpr auto {}_algorithm = ::rocprim::{};",
                                                        axis.name, enumerator));
    }
    return members;
  }

protected:
  enum AxisIndex : std::size_t { threads, items };

  // rocPRIM's values, for loads and stores alike.
  enum Transfer : int { direct = 0, vectorize = 2, transpose = 3, warp_transpose = 4 };

  RocprimImplementation(const Operation& operation, int generation)
      : LibraryImplementation(
            {&operation, "rocprim", {&rocm_platform(), generation}, nullptr, {"rocprim/variant.hip.in"}}) {}

  // Threads, of which those up to `most_searched` are searched by default, and items.
  static Space shape_space(int most_searched, int max_items) {
    // Whole wavefronts of either width: a row's kernel is compiled for every target of the consumer's build.
    Space space{.axes = {numeric_axis("threads", Axis::Role::shape, 64, 1024, 64),
                         numeric_axis("items", Axis::Role::shape, 1, max_items, 1)}};
    std::erase_if(space.axes[threads].values, [&](int value) { return value > most_searched; });
    return space;
  }

  static Axis transfer_axis(std::string name, Axis::Role role) {
    // Striped is missing because these kernels expect blocked items.
    return labelled_axis(
        std::move(name), role,
        {{direct, "direct"}, {vectorize, "vectorize"}, {transpose, "transpose"}, {warp_transpose, "warp_transpose"}});
  }

  static Axis scan_axis() {
    return labelled_axis("scan", Axis::Role::detail, {{0, "using_warp_scan"}, {1, "reduce_then_scan"}});
  }

  static bool is_exchanged(int transfer) { return transfer == transpose || transfer == warp_transpose; }

  // An argument of a type without members, such as an operator.
  static KernelArgument stateless() { return KernelArgument::unread(1); }

  struct LookbackState {
    KernelArgument argument;
    std::uint64_t bytes;
  };

  // rocprim::detail::lookback_scan_state at the start of the storage, for values of this size.
  static LookbackState lookback_state(const Program& program, const Operands& operands, std::uint64_t value_bytes) {
    const bool is_compact = program.library_series >= 303;
    // A wavefront of padding comes in front of the tiles.
    const std::uint64_t entries = blocks_for(operands.items, static_cast<std::uint64_t>(program.tile)) +
                                  static_cast<std::uint64_t>(operands.warp_size);
    if (value_bytes <= (program.library_series >= rocprim_6_4 ? 8U : 4U)) {
      // The value and its flag share a word.
      return {operands.storage, entries * std::max<std::uint64_t>(2 * value_bytes, is_compact ? 2 : 4)};
    }
    const std::uint64_t values = aligned(entries * value_bytes);
    if (is_compact) {
      return {std::array{operands.in_storage(0), operands.in_storage(values), operands.in_storage(2 * values)},
              (2 * values) + entries};
    }
    const std::uint64_t flags = aligned(entries * (program.library_series < 300 ? 1 : 4));
    return {std::array{operands.in_storage(0), operands.in_storage(flags), operands.in_storage(flags + values)},
            flags + (2 * values)};
  }

  // In rocPRIM 4.2 a kernel that depends on the config has one parameter, a lambda. Its members are what it captures,
  // in the order in which it names them.
  static bool launches_lambdas(const Program& program) { return program.library_series >= 402; }

  // rocprim::detail::block_id_wrapper, of rocPRIM 4.2. On two targets a block takes its tile's number from a counter
  // behind the look-back state, which this adds to the plan's storage.
  static KernelArgument add_block_id(LaunchPlan& plan, const Operands& operands) {
    if (operands.arch.number != 0x942 && operands.arch.number != 0x950) {
      return stateless();
    }
    const std::uint64_t counter_at = aligned(plan.storage_bytes, sizeof(unsigned));
    plan.storage_bytes = counter_at + sizeof(unsigned);
    return operands.in_storage(counter_at);
  }

  // At least this many bytes of each item of a tile are in LDS at once.
  [[nodiscard]] virtual int shared_bytes_per_item(const Workload& workload, const Policy& policy) const = 0;
};

} // namespace primtune
