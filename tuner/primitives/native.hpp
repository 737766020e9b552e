// CUB's primitives in a build with PRIMTUNE_NATIVE: the axes and launches of kernels/native, and rows of size classes.
#pragma once

#include "model/primitive.hpp"
#include "model/size_classes.hpp"

namespace primtune {

class NativePrimitive final : public Primitive {
public:
  struct Traits {
    bool takes_steps = false;       // over several spans of items in each thread
    bool lists_beside_keys = false; // the ends of runs, in shared memory of their own
  };

  NativePrimitive(const Primitive& plain, Traits traits);

  [[nodiscard]] const Description& description() const override { return description_; }
  [[nodiscard]] Space space(const Workload& workload) const override;
  [[nodiscard]] Layout layout(const Workload& workload) const override { return plain_.layout(workload.plain()); }
  [[nodiscard]] std::vector<Form> forms(int library_series) const override { return plain_.forms(library_series); }
  [[nodiscard]] std::optional<std::string> prune(const Workload& workload, const Policy& policy, const Policy& stock,
                                                 int library_series) const override;
  [[nodiscard]] std::optional<std::string> known_fault(const Workload& workload, const Policy& policy,
                                                       int library_series) const override;
  [[nodiscard]] double prior(const Workload& workload, const Policy& policy) const override;
  [[nodiscard]] double prior_when_small(const Workload& workload, const Policy& policy) const override;
  [[nodiscard]] Policy built_as(const Policy& policy, RuntimeAxes /*runtime*/) const override { return policy; }
  [[nodiscard]] std::string common_source(const Workload& workload) const override;
  [[nodiscard]] std::string variant_source(const std::string& name, const std::optional<Policy>& policy,
                                           RuntimeAxes runtime) const override;
  [[nodiscard]] std::vector<VariantFacts> read_facts(const Workload& workload,
                                                     const std::string& binary) const override;
  [[nodiscard]] Program program(const Policy& policy, RuntimeAxes runtime, const std::string& name) const override;
  [[nodiscard]] LaunchPlan plan(const Program& program, const Operands& operands) const override;
  [[nodiscard]] std::string brief(const Workload& workload, const Policy& policy) const override;
  [[nodiscard]] std::string row_signature(Arch arch, const Policy& policy) const override;
  [[nodiscard]] Strings row_members(const Workload& workload, const Policy& policy) const override;

private:
  // The order of primtune::native::Policy's parameters.
  enum AxisIndex : std::size_t { threads, items, steps, entry_bytes, first_pause_ns, pause_ns, axis_count };

  static int tile_of(const Policy& kernel) { return kernel[threads] * kernel[items] * kernel[steps]; }
  [[nodiscard]] int tile_of(const SizeClass& each) const;
  [[nodiscard]] std::optional<std::string> prune_kernel(const Workload& workload, const Policy& kernel,
                                                        int stock_tile) const;
  [[nodiscard]] double bank_conflicts(const Workload& workload, const Policy& kernel) const;

  const Primitive& plain_;
  Traits traits_;
  Description description_;
};

} // namespace primtune
