// Implementations that the engine has never heard of. Only the fakes can compile and time them.
#pragma once

#include "model/workload_names.hpp"
#include "operations/common/native.hpp"

namespace primtune::testing {

class MadeUpImplementation final : public Implementation {
public:
  // It is for the operation of `workload`.
  MadeUpImplementation(const std::string& workload, const std::string& name, const OptIn& opt_in)
      : Implementation({parse_workload(workload).operation, name, {}, &opt_in, {"native/variant.cu.in"}}) {}

  [[nodiscard]] Space space(const Workload& /*workload*/) const override {
    return {{numeric_axis("lanes", Axis::Role::shape, 32, 64, 32), numeric_axis("depth", Axis::Role::shape, 1, 2, 1)}};
  }
  [[nodiscard]] std::optional<std::string> prune(const Workload& /*workload*/, const Policy& /*policy*/,
                                                 int /*stock_tile*/, int /*library_series*/) const override {
    return std::nullopt;
  }
  [[nodiscard]] double prior(const Workload& /*workload*/, const Policy& /*policy*/) const override { return 1; }
  [[nodiscard]] std::string variant_source(const std::string& name, const std::optional<Policy>& policy,
                                           RuntimeAxes /*runtime*/) const override {
    return fmt::format("PRIMTUNE_VARIANT({}, {})\n", name, fmt::join(policy.value_or(Policy{}), ", "));
  }
  [[nodiscard]] Program program(const Policy& policy, RuntimeAxes /*runtime*/, const std::string& name) const override {
    return {.tile = policy.at(0) * policy.at(1), .launches = {{name, policy.at(0)}}};
  }
  [[nodiscard]] LaunchPlan plan(const Program& /*program*/, const Operands& /*operands*/) const override { return {}; }
  [[nodiscard]] std::string brief(const Workload& /*workload*/, const Policy& policy) const override {
    return fmt::format("{}", fmt::join(policy, "x"));
  }
  [[nodiscard]] Strings row_members(const Workload& /*workload*/, const Policy& policy) const override {
    return {fmt::format("static constexpr int lanes = {};", policy.at(0)),
            fmt::format("static constexpr int depth = {};", policy.at(1))};
  }
};

// While it lives, run-length encoding has "quick" beside the native kernel, and both operations on segments have
// "grouped", under an opt-in of that name.
class MadeUpImplementations {
public:
  MadeUpImplementations() {
    static const OptIn grouped{"grouped", "PRIMTUNE_GROUPED", {80}};
    static const std::array<MadeUpImplementation, count> all{{{"rle.i8.i32", "quick", native_opt_in()},
                                                              {"segsort.f32.i64", "grouped", grouped},
                                                              {"segreduce.f32.sum", "grouped", grouped}}};
    for (const Implementation& each : all) {
      implementations().push_back(&each);
    }
  }
  MadeUpImplementations(const MadeUpImplementations&) = delete;
  MadeUpImplementations& operator=(const MadeUpImplementations&) = delete;
  ~MadeUpImplementations() { implementations().resize(implementations().size() - count); }

private:
  static constexpr std::size_t count = 3;
};

} // namespace primtune::testing
