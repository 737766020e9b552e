// What all of CUB's implementations have in common: the enumerators in their policies, and how a binary tells its row.
#pragma once

#include "codegen/tunings.hpp"
#include "inspect/kernel_signatures.hpp"
#include "platforms/cuda/platform.hpp"

namespace primtune {

class CubImplementation : public LibraryImplementation, public Recognisable {
public:
  [[nodiscard]] std::string row_signature(Arch arch, const Policy& policy) const override;
  // By default, one for each width of the item count.
  [[nodiscard]] std::vector<Form> forms(int library_series) const override;

  [[nodiscard]] Strings form_parameters() const override { return {"Offset"}; }

protected:
  CubImplementation(const Operation& operation, std::string program_template)
      : LibraryImplementation({&operation, "cub", {&cuda_platform()}, nullptr, {std::move(program_template)}}) {}

  // CUB's values. The first are for loads and stores alike.
  enum Transfer : int { direct = 0, vectorize = 2, transpose = 3, warp_transpose = 4, timesliced = 5 };
  static constexpr int streaming = 3;
  static constexpr int ldg = 5;
  static constexpr int warp_scans = 2;

  static Axis transfer_axis(std::string name, Axis::Role role, const std::vector<int>& transfers);
  static Axis modifier_axis(bool may_use_ldg);
  static Axis scan_axis();

  // Each of two tags with each width. The fixture knows the second by an odd index.
  static std::vector<Form> forms_of_either(const std::string& first, const std::string& second);
  static int accumulator_bytes(const Workload& workload, std::size_t operand);

  // Members of a row.
  static std::string number_member(std::string_view name, int value);
  static std::string enumerator_member(std::string_view name, std::string_view prefix, const std::string& label);

  [[nodiscard]] std::string label_of(const Workload& workload, const Policy& policy, std::size_t axis) const;
};

// One that runs in separate passes and never looks back, and so has nothing to set at run time.
class CubPasses : public CubImplementation {
public:
  explicit CubPasses(const Operation& operation) : CubImplementation(operation, "cub/passes.cu.in") {}

  [[nodiscard]] std::string variant_source(const std::string& name, const std::optional<Policy>& policy,
                                           RuntimeAxes runtime) const override;

protected:
  // The template in primtune::detail whose parameters are the architecture and then the axes.
  [[nodiscard]] virtual std::string row_template() const = 0;

  // The segments' beginnings and ends, as kernels take them.
  static std::vector<KernelArgument> segment_bounds(const Operands& operands);
};

} // namespace primtune
