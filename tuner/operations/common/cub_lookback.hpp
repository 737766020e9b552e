// What CUB's single-pass kernels have in common: their axes, their two launches and their rows.
#pragma once

#include "operations/common/cub.hpp"

namespace primtune {

class CubLookback : public CubImplementation {
public:
  explicit CubLookback(const Operation& operation) : CubImplementation(operation, "cub/variant.cu.in") {}

  [[nodiscard]] std::optional<std::string> prune(const Workload& workload, const Policy& policy, int stock_tile,
                                                 int library_series) const override;
  [[nodiscard]] std::optional<std::string> known_fault(const Policy& policy, int library_series) const override;
  [[nodiscard]] double prior(const Workload& workload, const Policy& policy) const override;
  [[nodiscard]] Policy built_as(const Policy& policy, RuntimeAxes runtime) const override;
  [[nodiscard]] std::string variant_source(const std::string& name, const std::optional<Policy>& policy,
                                           RuntimeAxes runtime) const override;
  [[nodiscard]] Program program(const Policy& policy, RuntimeAxes runtime, const std::string& name) const override;
  [[nodiscard]] LaunchPlan plan(const Program& program, const Operands& operands) const override;
  [[nodiscard]] std::string brief(const Workload& workload, const Policy& policy) const override;
  [[nodiscard]] Strings row_members(const Workload& workload, const Policy& policy) const override;
  [[nodiscard]] std::vector<int> row_values(const Policy& policy) const override;
  [[nodiscard]] std::string row_lookup() const override { return "rows.cuh"; }

protected:
  // The order of primtune::detail::row's parameters. An operation may add one axis for how it stores.
  enum AxisIndex : std::size_t { threads, items, load, modifier, scan, delay, delay_ns, l2_ns, store };

  static constexpr int no_delay = 0;
  static constexpr int fixed_delay = 1;

  struct Limits {
    int max_items = 0;
    bool may_vectorize = true;
    bool may_use_ldg = true;
  };

  struct Footprint {
    int loaded_bytes = 0;   // of the widest item that is loaded
    int shared_bytes = 0;   // per item, at least
    int register_words = 0; // per item, roughly
  };

  // What each feature of a policy adds to the logarithm of its expected speed.
  struct Tendencies {
    std::array<double, 2> tile;   // of the logarithm of the register words in a tile, over 10,000, and of its square
    std::array<double, 2> words;  // the same for those in a thread, over 75
    double resident = 0;          // the logarithm of the share of the register file that holds items
    double few_blocks = 0;        // one over the blocks on a multiprocessor
    double uneven_warps = 0;      // a block's warps do not divide among the four schedulers
    double no_exchange = 0;       // items are loaded straight into their threads
    double narrow = 0;            // and are of one or two bytes
    double wide = 0;              // or of eight or more
    double vector = 0;            // and come four at a time
    std::array<double, 2> stride; // the logarithm of a thread's bytes past 40 in such a load: scalar, vector
    double streaming = 0;         // LOAD_CS
    int best_l2_ns = 0;
    int longest_delay_ns = 0; // past which polling comes too late
  };

  static Space common_space(const Limits& limits);
  static bool exchanges_whole_tile(int transfer) { return transfer == transpose || transfer == warp_transpose; }

  // Encode and non-trivial runs take an int until CCCL 3.1, which streams larger inputs.
  static std::vector<Form> run_length_forms(int library_series);

  [[nodiscard]] virtual Footprint footprint(const Workload& workload, const Policy& policy) const = 0;
  // By default those of encode and reduce-by-key, which share an agent.
  [[nodiscard]] virtual Tendencies tendencies() const;
  [[nodiscard]] Tendencies with_best_l2_ns(int nanoseconds) const;

private:
  static double shape_effect(const Tendencies& adds, const Footprint& needs, const Policy& policy);
  static double delay_effect(const Tendencies& adds, const Policy& policy);
};

} // namespace primtune
