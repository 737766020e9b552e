// What rocPRIM's implementations have in common.
#pragma once

#include "codegen/tunings.hpp"
#include "platforms/rocm/platform.hpp"

namespace primtune {

class RocprimImplementation : public LibraryImplementation {
public:
  [[nodiscard]] std::optional<std::string> why_unsupported(const Workload& workload) const override;
  [[nodiscard]] std::optional<std::string> prune(const Workload& workload, const Policy& policy, int stock_tile,
                                                 int library_series) const override;
  [[nodiscard]] double prior(const Workload& workload, const Policy& policy) const override;
  [[nodiscard]] std::string variant_source(const std::string& name, const std::optional<Policy>& policy,
                                           RuntimeAxes runtime) const override;
  [[nodiscard]] std::string row_lookup() const override { return "knobs.hpp"; }
  [[nodiscard]] std::string brief(const Workload& workload, const Policy& policy) const override;
  [[nodiscard]] std::string row_signature(Arch arch, const Policy& policy) const override;
  [[nodiscard]] Strings row_members(const Workload& workload, const Policy& policy) const override;

protected:
  enum AxisIndex : std::size_t { threads, items };

  // rocPRIM's values, for loads and stores alike.
  enum Transfer : int { direct = 0, vectorize = 2, transpose = 3, warp_transpose = 4 };

  RocprimImplementation(const Operation& operation, int generation)
      : LibraryImplementation(
            {&operation, "rocprim", {&rocm_platform(), generation}, nullptr, {"rocprim/variant.hip.in"}}) {}

  // Threads, of which those up to `most_searched` are searched by default, and items.
  static Space shape_space(int most_searched, int max_items);
  static Axis transfer_axis(std::string name, Axis::Role role);
  static Axis scan_axis();
  static bool is_exchanged(int transfer) { return transfer == transpose || transfer == warp_transpose; }

  // An argument of a type without members, such as an operator.
  static KernelArgument stateless() { return KernelArgument::unread(1); }

  struct LookbackState {
    KernelArgument argument;
    std::uint64_t bytes;
  };

  // rocprim::detail::lookback_scan_state at the start of the storage, for values of this size.
  static LookbackState lookback_state(const Program& program, const Operands& operands, std::uint64_t value_bytes);

  // At least this many bytes of each item of a tile are in LDS at once.
  [[nodiscard]] virtual int shared_bytes_per_item(const Workload& workload, const Policy& policy) const = 0;
};

} // namespace primtune
