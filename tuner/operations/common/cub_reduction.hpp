// What reducing a whole input and reducing segments have in common: CUB's agent, and so the axes and the rows.
#pragma once

#include "operations/common/cub.hpp"

namespace primtune {

class CubReduction : public CubPasses {
public:
  using CubPasses::CubPasses;

  [[nodiscard]] std::string row_lookup() const override { return "reduce_rows.cuh"; }
  [[nodiscard]] Space space(const Workload& workload) const override;
  [[nodiscard]] std::optional<std::string> prune(const Workload& workload, const Policy& policy, int stock_tile,
                                                 int library_series) const override;
  [[nodiscard]] double prior(const Workload& workload, const Policy& policy) const override;
  [[nodiscard]] Program program(const Policy& policy, RuntimeAxes runtime, const std::string& name) const override;
  [[nodiscard]] std::string brief(const Workload& workload, const Policy& policy) const override;
  [[nodiscard]] Strings row_members(const Workload& workload, const Policy& policy) const override;

protected:
  // The order of primtune::detail::reduce_row's parameters.
  enum AxisIndex : std::size_t { threads, items, vector, modifier, algorithm };

  static constexpr int warp_reductions = 2;

  // Where a search starts.
  [[nodiscard]] virtual int likely_threads() const = 0;

  // For their signatures.
  static constexpr int first_series_with_reduce_selectors = 303;
  static StockPolicy reduction_stock_policy(const StockQuestion& question);
  static KernelParameter initial_total(int since = 0);

  // What a reduction with a user's type or operator starts from.
  static KernelArgument initial_value(const Layout& layout);

private:
  [[nodiscard]] std::string row_template() const override { return "reduce_row"; }
};

} // namespace primtune
