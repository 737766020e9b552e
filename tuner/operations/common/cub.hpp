// What all of CUB's implementations have in common: the enumerators in their policies, and how a binary tells its row.
#pragma once

#include "codegen/tunings.hpp"
#include "inspect/kernel_signatures.hpp"
#include "platforms/cuda/platform.hpp"

namespace primtune {

class CubImplementation : public LibraryImplementation, public Recognisable {
public:
  [[nodiscard]] std::string row_signature(Arch arch, const Policy& policy) const override {
    // The mangled arguments of the row's template.
    return fmt::format("ILi{}ELi{}E", arch.macro_value(), fmt::join(policy, "ELi"));
  }

  // By default, one for each width of the item count.
  [[nodiscard]] std::vector<Form> forms(int /*library_series*/) const override {
    return {{"offset32", 0}, {"offset64", 1}};
  }

  [[nodiscard]] Strings form_parameters() const override { return {"Offset"}; }
  [[nodiscard]] bool takes_a_crossover() const override { return true; }

protected:
  CubImplementation(const Operation& operation, std::string program_template)
      : LibraryImplementation({&operation, "cub", {&cuda_platform()}, nullptr, {std::move(program_template)}}) {}

  // CUB's values. The first are for loads and stores alike.
  enum Transfer : int { direct = 0, vectorize = 2, transpose = 3, warp_transpose = 4, timesliced = 5 };
  static constexpr int streaming = 3;
  static constexpr int ldg = 5;
  static constexpr int warp_scans = 2;

  static Axis transfer_axis(std::string name, Axis::Role role, const std::vector<int>& transfers) {
    std::vector<Axis::Label> labels{{direct, "direct"},
                                    {vectorize, "vectorize"},
                                    {transpose, "transpose"},
                                    {warp_transpose, "warp_transpose"},
                                    {timesliced, "warp_transpose_timesliced"}};
    std::erase_if(labels, [&](const Axis::Label& label) { return std::ranges::count(transfers, label.value) == 0; });
    return labelled_axis(std::move(name), role, labels);
  }

  static Axis modifier_axis(bool may_use_ldg) {
    std::vector<Axis::Label> labels{{0, "default"}, {1, "ca"}, {2, "cg"}, {streaming, "cs"}};
    if (may_use_ldg) {
      labels.push_back({ldg, "ldg"});
    }
    return labelled_axis("modifier", Axis::Role::detail, labels);
  }

  static Axis scan_axis() {
    return labelled_axis("scan", Axis::Role::detail,
                         {{0, "raking"}, {1, "raking_memoize"}, {warp_scans, "warp_scans"}});
  }

  // Each of two tags with each width. The fixture knows the second by an odd index.
  static std::vector<Form> forms_of_either(const std::string& first, const std::string& second) {
    return {{first + ".offset32", 0}, {second + ".offset32", 1}, {first + ".offset64", 2}, {second + ".offset64", 3}};
  }

  static int accumulator_bytes(const Workload& workload, std::size_t operand) {
    const bool is_promoted = workload.arguments[operand + 1] == "sum" && is_integer(workload.arguments[operand]);
    return std::max(workload.bytes(operand), is_promoted ? 4 : 0);
  }

  // Members of a row.
  static std::string number_member(std::string_view name, int value) {
    return fmt::format("static constexpr int {} = {};", name, value);
  }

  static std::string enumerator_member(std::string_view name, std::string_view prefix, const std::string& label) {
    return fmt::format("static constexpr auto {} = cub::{}_{};", name, prefix, upper(label));
  }

  [[nodiscard]] std::string label_of(const Workload& workload, const Policy& policy, std::size_t axis) const {
    return space(workload).axes[axis].format(policy[axis]);
  }
};

// One that runs in separate passes and never looks back, and so has nothing to set at run time.
class CubPasses : public CubImplementation {
public:
  explicit CubPasses(const Operation& operation) : CubImplementation(operation, "cub/passes.cu.in") {}

  [[nodiscard]] std::string variant_source(const std::string& name, const std::optional<Policy>& policy,
                                           RuntimeAxes /*runtime*/) const override {
    return fmt::format("PRIMTUNE_PASSES({}, {})\n", name,
                       policy ? fmt::format("detail::{}<0, {}>", row_template(), fmt::join(*policy, ", "))
                              : "kernel::stock");
  }

protected:
  // The template in primtune::detail whose parameters are the architecture and then the axes.
  [[nodiscard]] virtual std::string row_template() const = 0;

  // The segments' beginnings and ends, as kernels take them.
  static std::vector<KernelArgument> segment_bounds(const Operands& operands) {
    const std::size_t offsets = operands.layout.find(BufferLayout::Role::offsets).value_or(0);
    std::byte* const begins = operands.buffers.at(offsets);
    return {begins, begins == nullptr ? nullptr : begins + operands.layout.buffers[offsets].element_bytes};
  }
};

} // namespace primtune
