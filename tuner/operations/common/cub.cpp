#include "operations/common/cub.hpp"

namespace primtune {

std::string CubImplementation::row_signature(Arch arch, const Policy& policy) const {
  // The mangled arguments of the row's template.
  return fmt::format("ILi{}ELi{}E", arch.macro_value(), fmt::join(policy, "ELi"));
}

std::vector<Form> CubImplementation::forms(int /*library_series*/) const { return {{"offset32", 0}, {"offset64", 1}}; }

Axis CubImplementation::transfer_axis(std::string name, Axis::Role role, const std::vector<int>& transfers) {
  std::vector<Axis::Label> labels{{direct, "direct"},
                                  {vectorize, "vectorize"},
                                  {transpose, "transpose"},
                                  {warp_transpose, "warp_transpose"},
                                  {timesliced, "warp_transpose_timesliced"}};
  std::erase_if(labels, [&](const Axis::Label& label) { return std::ranges::count(transfers, label.value) == 0; });
  return labelled_axis(std::move(name), role, labels);
}

Axis CubImplementation::modifier_axis(bool may_use_ldg) {
  std::vector<Axis::Label> labels{{0, "default"}, {1, "ca"}, {2, "cg"}, {streaming, "cs"}};
  if (may_use_ldg) {
    labels.push_back({ldg, "ldg"});
  }
  return labelled_axis("modifier", Axis::Role::detail, labels);
}

Axis CubImplementation::scan_axis() {
  return labelled_axis("scan", Axis::Role::detail, {{0, "raking"}, {1, "raking_memoize"}, {warp_scans, "warp_scans"}});
}

std::vector<Form> CubImplementation::forms_of_either(const std::string& first, const std::string& second) {
  return {{first + ".offset32", 0}, {second + ".offset32", 1}, {first + ".offset64", 2}, {second + ".offset64", 3}};
}

int CubImplementation::accumulator_bytes(const Workload& workload, std::size_t operand) {
  const bool is_promoted = workload.arguments[operand + 1] == "sum" && is_integer(workload.arguments[operand]);
  return std::max(workload.bytes(operand), is_promoted ? 4 : 0);
}

std::string CubImplementation::number_member(std::string_view name, int value) {
  return fmt::format("static constexpr int {} = {};", name, value);
}

std::string CubImplementation::enumerator_member(std::string_view name, std::string_view prefix,
                                                 const std::string& label) {
  return fmt::format("static constexpr auto {} = cub::{}_{};", name, prefix, upper(label));
}

std::string CubImplementation::label_of(const Workload& workload, const Policy& policy, std::size_t axis) const {
  return space(workload).axes[axis].format(policy[axis]);
}

std::string CubPasses::variant_source(const std::string& name, const std::optional<Policy>& policy,
                                      RuntimeAxes /*runtime*/) const {
  return fmt::format("PRIMTUNE_PASSES({}, {})\n", name,
                     policy ? fmt::format("detail::{}<0, {}>", row_template(), fmt::join(*policy, ", "))
                            : "kernel::stock");
}

std::vector<KernelArgument> CubPasses::segment_bounds(const Operands& operands) {
  const std::size_t offsets = operands.layout.find(BufferLayout::Role::offsets).value_or(0);
  std::byte* const begins = operands.buffers.at(offsets);
  return {begins, begins == nullptr ? nullptr : begins + operands.layout.buffers[offsets].element_bytes};
}

} // namespace primtune
