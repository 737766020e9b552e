// The axes and launches of primtune's own single-pass kernels, which are in kernels/include/primtune/native.
#pragma once

#include "platforms/cuda/platform.hpp"

namespace primtune {

inline const OptIn& native_opt_in() {
  static const OptIn opt_in{"native", "PRIMTUNE_NATIVE", Arch{80, &cuda_platform()}};
  return opt_in;
}

// Why a workload cannot have exact rows of native kernels, if it cannot.
std::optional<std::string> why_only_by_class(const Workload& workload);

// A policy's declarations in a data header: an int for each axis.
Strings members_by_axis(const Space& space, const Policy& policy);

class NativeLookback final : public Implementation {
public:
  struct Traits {
    bool takes_steps = false;         // over several spans of items in each thread
    bool lists_beside_keys = false;   // the ends of runs, in shared memory of their own
    std::size_t staged_arguments = 1; // the first so many of a workload's wait in shared memory
    bool has_keys = false;            // though it writes no count of runs
  };
  using TraitsOf = Traits (*)(const Workload& workload);

  NativeLookback(const Operation& operation, TraitsOf traits)
      : Implementation({&operation,
                        "native",
                        {&cuda_platform()},
                        &native_opt_in(),
                        {"native/variant.cu.in", "primtune/native/launch.cuh"}}),
        traits_(traits) {}

  [[nodiscard]] std::optional<std::string> why_unsupported(const Workload& workload) const override;
  [[nodiscard]] bool repeats() const override { return true; }
  [[nodiscard]] Space space(const Workload& workload) const override;
  [[nodiscard]] std::optional<std::string> prune(const Workload& workload, const Policy& policy, int stock_tile,
                                                 int library_series) const override;
  [[nodiscard]] double prior(const Workload& workload, const Policy& policy) const override;
  [[nodiscard]] double prior_when_small(const Workload& workload, const Policy& policy) const override;
  [[nodiscard]] std::vector<Policy> specialists(const Workload& workload) const override;
  [[nodiscard]] std::string variant_source(const std::string& name, const std::optional<Policy>& policy,
                                           RuntimeAxes runtime) const override;
  [[nodiscard]] Program program(const Policy& policy, RuntimeAxes runtime, const std::string& name) const override;
  [[nodiscard]] LaunchPlan plan(const Program& program, const Operands& operands) const override;
  [[nodiscard]] std::string brief(const Workload& workload, const Policy& policy) const override;
  [[nodiscard]] Strings row_members(const Workload& workload, const Policy& policy) const override;

private:
  // The order of primtune::native::Policy's parameters.
  enum AxisIndex : std::size_t { threads, items, steps, entry_bytes, first_pause_ns, pause_ns };

  static int tile_of(const Policy& policy) { return policy[threads] * policy[items] * policy[steps]; }
  [[nodiscard]] std::vector<int> staged_widths(const Workload& workload) const;
  [[nodiscard]] int staged_bytes(const Workload& workload) const;                       // of each item
  [[nodiscard]] int shared_bytes(const Workload& workload, const Policy& policy) const; // of a block, at least
  [[nodiscard]] double loss_to_gathers(const Workload& workload, const Policy& policy) const;

  TraitsOf traits_;
};

} // namespace primtune
