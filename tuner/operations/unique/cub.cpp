// cub::DeviceSelect::Unique.
#include "kernels/harness/common/selection_part.hpp"
#include "operations/common/cub_lookback.hpp"
#include "operations/common/stock_tunings.hpp"
#include "operations/unique/operation.hpp"

namespace primtune {
namespace {

// The first argument is the item, or for a selector its iterator.
StockPolicy unique_stock_policy(const StockQuestion& question) {
  const auto& [series, arch, arguments] = question;
  if (!has_tunings(arch)) {
    return StockPolicy::fallback;
  }
  return tuned_if_covered(series < first_series_with_selectors ? arguments[0].type : arguments[0].element);
}

class Unique final : public CubLookback {
public:
  Unique() : CubLookback(unique_operation()) {}

  [[nodiscard]] Space space(const Workload& /*workload*/) const override { return common_space({.max_items = 48}); }

  // CUB takes every item count as 64 bits.
  [[nodiscard]] std::vector<Form> forms(int /*library_series*/) const override { return {{"offset64", 0}}; }

  // The main kernel takes its own three buffers, the look-back state, the two counts, and then its part of the input.
  [[nodiscard]] LaunchPlan plan(const Program& program, const Operands& operands) const override {
    LaunchPlan plan = CubLookback::plan(program, operands);
    if (operands.items > 0) {
      std::vector<KernelArgument>& usual = plan.steps.back().arguments;
      usual = {usual[0],
               usual[1],
               usual[2],
               usual[max_buffers],
               usual[max_buffers + 1],
               usual[max_buffers + 2],
               selection_part{.items = static_cast<long long>(operands.items)}};
    }
    return plan;
  }

  [[nodiscard]] KernelSignature signature() const override {
    using enum KernelParameter::Role;
    const std::string api = "cub::DeviceSelect::Unique";
    const std::string only_unique = "Of selections, primtune tunes only Unique and UniqueByKey.";
    const OtherCall partition{"cub::DevicePartition", only_unique};
    const OtherCall in_place{api, "The call may write over its input, as thrust::unique does.",
                             "Call " + api + " with an output of its own."};
    const OtherCall dispatched{api, "The item count is not a long, as that of CUB's public API is.",
                               "Call " + api + " directly."};
    return {.prefix = unique_operation().prefix,
            .api = api,
            .kernel = "DeviceSelectSweepKernel",
            .choosers = choosers_in("select"),
            .parameters = {{policy},
                           {elements, "input", 0},
                           {ignored, "flags"},
                           {elements, "output", 0},
                           {run_count, "count of selected items"},
                           {ignored},
                           {ignored, "predicate"},
                           {equality, "equality"},
                           {ignored},
                           {streaming, "context"},
                           {.name = "keeps rejects", .before = 300},
                           {.name = "may alias", .before = 300},
                           {.name = "kind", .since = 300}},
            .policy_arguments = 5,
            .stock_policy = unique_stock_policy,
            .same_kernel = {{partition, "keeps rejects", {"1"}},
                            {partition, "kind", {"2"}},
                            {{"cub::DeviceSelect::Flagged", only_unique}, "flags", {}, {"cub::NullType*"}},
                            {{"cub::DeviceSelect::If", only_unique}, "predicate", {}, {"cub::NullType"}},
                            {in_place, "may alias", {"1"}},
                            {in_place, "kind", {"1"}},
                            {dispatched, "context", {}, {"streaming_context_t<long, true>"}}},
            .thrust_algorithm = "thrust::unique",
            .thrust_agent = "UniqueAgent"};
  }

private:
  // From sweeps on an H100.
  [[nodiscard]] Tendencies tendencies() const override { return with_best_l2_ns(1536); }

  [[nodiscard]] Footprint footprint(const Workload& workload, const Policy& /*policy*/) const override {
    const int key = workload.bytes(0);
    return {key, key, 2 + ((key + 3) / 4)};
  }
};

} // namespace

OwnedImplementation cub_unique() { return std::make_unique<Unique>(); }

} // namespace primtune
