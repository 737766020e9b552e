// What the scans share: they write an output for each item, perhaps in place.
#pragma once

#include "operations/common/cub_lookback.hpp"

namespace primtune {

class CubScanning : public CubLookback {
public:
  using CubLookback::CubLookback;

  [[nodiscard]] Strings form_parameters() const override { return {"Form", "Offset"}; }

  [[nodiscard]] std::vector<Form> forms(int /*library_series*/) const override {
    return forms_of_either("inclusive", "exclusive");
  }

  [[nodiscard]] double prior(const Workload& workload, const Policy& policy) const override {
    return CubLookback::prior(workload, policy) * (policy[store] == warp_transpose ? 1 : 0.97);
  }

  [[nodiscard]] Strings row_members(const Workload& workload, const Policy& policy) const override {
    Strings members = CubLookback::row_members(workload, policy);
    members.insert(members.end() - 1,
                   enumerator_member("store_algorithm", "BLOCK_STORE", label_of(workload, policy, store)));
    return members;
  }

protected:
  static Space scanning_space(const Workload& workload, std::size_t operand, int max_items) {
    // A vectorised load cannot widen items to the accumulator. LOAD_LDG is unsafe for a scan in place.
    Space space = common_space({.max_items = max_items,
                                .may_vectorize = accumulator_bytes(workload, operand) == workload.bytes(operand),
                                .may_use_ldg = false});
    // Vectorised stores are missing because they do not check the output's alignment.
    space.axes.push_back(transfer_axis("store", Axis::Role::detail, {direct, transpose, warp_transpose, timesliced}));
    return space;
  }

  static bool exchanges_items(const Policy& policy) {
    return exchanges_whole_tile(policy[load]) || exchanges_whole_tile(policy[store]);
  }
};

} // namespace primtune
