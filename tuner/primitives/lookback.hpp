// What CUB's single-pass primitives have in common: their axes, their two launches and their rows.
#pragma once

#include "model/primitive.hpp"

namespace primtune {

class LookbackPrimitive : public Primitive {
public:
  [[nodiscard]] std::optional<std::string> prune(const Workload& workload, const Policy& policy,
                                                 const Policy& stock) const override;
  [[nodiscard]] double prior(const Workload& workload, const Policy& policy) const override;
  [[nodiscard]] Policy built_as(const Policy& policy, RuntimeAxes runtime) const override;
  [[nodiscard]] std::string common_source(const Workload& workload) const override;
  [[nodiscard]] std::string variant_source(const std::string& name, const std::optional<Policy>& policy,
                                           RuntimeAxes runtime) const override;
  [[nodiscard]] std::vector<VariantFacts> read_facts(const Workload& workload,
                                                     const std::string& binary) const override;
  [[nodiscard]] Program program(const Policy& policy, RuntimeAxes runtime, const std::string& name) const override;
  [[nodiscard]] std::string brief(const Workload& workload, const Policy& policy) const override;
  [[nodiscard]] std::string row_signature(Arch arch, const Policy& policy) const override;
  [[nodiscard]] Strings row_members(const Workload& workload, const Policy& policy) const override;

protected:
  // The order of primtune::detail::row's parameters. A primitive may add one axis for how it stores.
  enum AxisIndex : std::size_t { threads, items, load, modifier, scan, delay, delay_ns, l2_ns, store };

  // CUB's values, for loads and stores alike.
  enum Transfer : int { direct = 0, vectorize = 2, transpose = 3, warp_transpose = 4, timesliced = 5 };

  struct Limits {
    int max_items = 0;
    bool may_vectorize = true;
    bool may_use_ldg = true;
  };

  struct Footprint {
    int loaded_bytes = 0;   // of the widest item that is loaded
    int shared_bytes = 0;   // per item, at least
    int register_words = 0; // per item, roughly
    bool rounds = false;    // the result depends on the order of folding
  };

  static Space common_space(const Limits& limits);
  static int accumulator_bytes(const std::string& type, const std::string& op);
  static bool is_rounded(const std::string& type, const std::string& op) {
    return !is_integer(type) && (op == "sum" || op == "std_plus");
  }
  static bool exchanges_whole_tile(int transfer) { return transfer == transpose || transfer == warp_transpose; }
  static BufferLayout run_count() { return {"run count", BufferLayout::Role::run_count, 4}; }

  // Encode and non-trivial runs take an int until CCCL 3.1, which streams larger inputs.
  static std::vector<Form> run_length_forms(int library_series);

  [[nodiscard]] virtual Footprint footprint(const Workload& workload, const Policy& policy) const = 0;
};

} // namespace primtune
