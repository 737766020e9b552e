// What CUB's unique, select and flagged have in common: they are one kernel, with other template arguments.
#pragma once

#include "operations/common/cub_lookback.hpp"

namespace primtune {

class CubSelection : public CubLookback {
public:
  using CubLookback::CubLookback;

  [[nodiscard]] Space space(const Workload& /*workload*/) const override { return common_space({.max_items = 48}); }

  // CUB takes every item count as 64 bits.
  [[nodiscard]] std::vector<Form> forms(int /*library_series*/) const override { return {{"offset64", 0}}; }

  [[nodiscard]] LaunchPlan plan(const Program& program, const Operands& operands) const override;

protected:
  // The parameters in which they differ.
  struct OwnParameters {
    std::size_t items_argument = 0; // of the workload
    KernelParameter flags{.name = "flags"};
    KernelParameter predicate{.name = "predicate"};
    KernelParameter equality;
  };

  // All of a signature that follows from those.
  [[nodiscard]] KernelSignature common_signature(const std::string& api, const OwnParameters& own) const;

  // Of the kernel's template arguments.
  static bool has_flags(const Strings& arguments);
  static bool has_predicate(const Strings& arguments);

private:
  // From sweeps of unique on an H100.
  [[nodiscard]] Tendencies tendencies() const override { return with_best_l2_ns(1536); }

  [[nodiscard]] Footprint footprint(const Workload& workload, const Policy& policy) const override;
};

} // namespace primtune
