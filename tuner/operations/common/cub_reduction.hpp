// What reducing a whole input and reducing segments have in common: CUB's agent, and so the axes and the rows.
#pragma once

#include "operations/common/cub.hpp"
#include "operations/common/stock_tunings.hpp"

#include <cmath>

namespace primtune {

class CubReduction : public CubPasses {
public:
  using CubPasses::CubPasses;

  [[nodiscard]] std::string row_lookup() const override { return "reduce_rows.cuh"; }

  [[nodiscard]] Space space(const Workload& /*workload*/) const override {
    using Role = Axis::Role;
    return {
        .axes = {numeric_axis("threads", Role::shape, 32, 1024, 32), numeric_axis("items", Role::shape, 1, 64, 1),
                 labelled_axis("vector", Role::shape, {{1, "1"}, {2, "2"}, {4, "4"}}), modifier_axis(true),
                 labelled_axis("reduce", Role::detail,
                               {{0, "raking_commutative_only"}, {1, "raking"}, {warp_reductions, "warp_reductions"}})}};
  }

  [[nodiscard]] std::optional<std::string> prune(const Workload& /*workload*/, const Policy& policy, int /*stock_tile*/,
                                                 int /*library_series*/) const override {
    if (policy[items] % policy[vector] != 0) {
      return "the vectors do not divide a thread's items, so this is vector=1 again";
    }
    return std::nullopt;
  }

  // These are guesses from CUB's own policies, and no fit to measurements.
  [[nodiscard]] double prior(const Workload& workload, const Policy& policy) const override {
    const double block = std::log(policy[threads] / static_cast<double>(likely_threads()));
    const double in_flight = std::log(policy[items] * workload.bytes(0) / 64.0);
    const double narrow_loads = std::max(0.0, std::log(16.0 / (policy[vector] * workload.bytes(0))));
    return std::exp(-(0.03 * block * block) - (0.04 * in_flight * in_flight) - (0.02 * narrow_loads) -
                    (policy[threads] % 128 == 0 ? 0 : 0.01) - (policy[modifier] == ldg ? 0 : 0.01) -
                    (policy[algorithm] == warp_reductions ? 0 : 0.02));
  }

  [[nodiscard]] Program program(const Policy& policy, RuntimeAxes /*runtime*/, const std::string& name) const override {
    return {.tile = policy[threads] * policy[items], .launches = {{"main_" + name, policy[threads]}}};
  }

  [[nodiscard]] std::string brief(const Workload& workload, const Policy& policy) const override {
    return fmt::format("{}x{} vector={}{}{}", policy[threads], policy[items], policy[vector],
                       policy[modifier] == 0 ? "" : "/" + label_of(workload, policy, modifier),
                       policy[algorithm] == warp_reductions ? "" : " " + label_of(workload, policy, algorithm));
  }

  [[nodiscard]] Strings row_members(const Workload& workload, const Policy& policy) const override {
    return {number_member("threads", policy[threads]), number_member("items", policy[items]),
            number_member("vector_length", policy[vector]),
            enumerator_member("load_modifier", "LOAD", label_of(workload, policy, modifier)),
            enumerator_member("reduce_algorithm", "BLOCK_REDUCE", label_of(workload, policy, algorithm))};
  }

protected:
  // The order of primtune::detail::reduce_row's parameters.
  enum AxisIndex : std::size_t { threads, items, vector, modifier, algorithm };

  static constexpr int warp_reductions = 2;

  // Where a search starts.
  [[nodiscard]] virtual int likely_threads() const = 0;

  // For their signatures.
  static constexpr int first_series_with_reduce_selectors = 303;

  // The arguments are the accumulator, the offset and the operator. Only sums have tunings, from sm_100 on.
  static StockPolicy reduction_stock_policy(const StockQuestion& question) {
    const auto& [series, arch, arguments] = question;
    const int offset = covered_bytes(arguments[1].type);
    if (arch.number < 100 || !is_cub_sum(arguments[2].type) || (offset != 4 && offset != 8)) {
      return StockPolicy::fallback;
    }
    const int bytes = covered_bytes(arguments[0].type);
    if (bytes == 0) {
      return StockPolicy::unknown;
    }
    return bytes == 8 || (arguments[0].type == "float" && offset == 4) ? StockPolicy::tuned : StockPolicy::fallback;
  }

  static KernelParameter initial_total(int since = 0) {
    return {.role = KernelParameter::Role::element,
            .name = "initial value",
            .since = since,
            .advice = "Sum takes it from the output."};
  }

  // What a reduction with a user's type or operator starts from.
  static KernelArgument initial_value(const Layout& layout) {
    std::array<unsigned char, max_element_bytes> bytes{};
    std::ranges::copy(layout.initial_value, bytes.begin());
    return bytes;
  }

private:
  [[nodiscard]] std::string row_template() const override { return "reduce_row"; }
};

} // namespace primtune
