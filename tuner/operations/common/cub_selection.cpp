#include "operations/common/cub_selection.hpp"

#include "inspect/type_names.hpp"
#include "kernels/harness/common/selection_part.hpp"
#include "operations/common/stock_tunings.hpp"

namespace primtune {
namespace {

// The first argument is the item, or for a selector its iterator.
StockPolicy selection_stock_policy(const StockQuestion& question) {
  const auto& [series, arch, arguments] = question;
  if (!has_tunings(arch)) {
    return StockPolicy::fallback;
  }
  return tuned_if_covered(series < first_series_with_selectors ? arguments[0].type : arguments[0].element);
}

} // namespace

// The main kernel takes its own buffers, the look-back state, the two counts, and then its part of the input.
LaunchPlan CubSelection::plan(const Program& program, const Operands& operands) const {
  LaunchPlan plan = CubLookback::plan(program, operands);
  if (operands.items > 0) {
    std::vector<KernelArgument>& arguments = plan.steps.back().arguments;
    arguments.erase(arguments.begin() + max_buffers + 3, arguments.end());
    arguments.erase(arguments.begin() + std::ssize(operands.layout.buffers), arguments.begin() + max_buffers);
    arguments.emplace_back(selection_part{.items = static_cast<long long>(operands.items)});
  }
  return plan;
}

KernelSignature CubSelection::common_signature(const std::string& api, const OwnParameters& own) const {
  using enum KernelParameter::Role;
  const OtherCall partition{"cub::DevicePartition", "primtune does not tune partitions."};
  const OtherCall dispatched{api, "The item count is not a long, as that of CUB's public API is.",
                             "Call " + api + " directly."};
  return {.prefix = description().operation->prefix,
          .api = api,
          .kernel = "DeviceSelectSweepKernel",
          .choosers = choosers_in("select"),
          .parameters = {{policy},
                         {elements, "input", own.items_argument},
                         own.flags,
                         {elements, "output", own.items_argument},
                         {run_count, "count of selected items"},
                         {ignored},
                         own.predicate,
                         own.equality,
                         {ignored},
                         {streaming, "context"},
                         {.name = "keeps rejects", .before = 300},
                         {.role = in_place, .name = "may alias", .before = 300},
                         {.role = in_place, .name = "kind", .since = 300}},
          .policy_arguments = 5,
          .stock_policy = selection_stock_policy,
          .same_kernel = {{partition, "keeps rejects", {"1"}},
                          {partition, "kind", {"2"}},
                          {dispatched, "context", {}, {"streaming_context_t<long, true>"}}},
          .selector_takes_iterators = true};
}

bool CubSelection::has_flags(const Strings& arguments) {
  return arguments.size() > 2 && !is_spelt(arguments[2], "cub::NullType*");
}

bool CubSelection::has_predicate(const Strings& arguments) {
  return arguments.size() > 6 && !is_spelt(arguments[6], "cub::NullType");
}

// Flags and then items pass through the same shared memory.
CubSelection::Footprint CubSelection::footprint(const Workload& workload, const Policy& /*policy*/) const {
  const int item = workload.bytes(workload.arguments.size() - 1);
  const int widest = std::max(item, workload.bytes(0));
  return {widest, widest, 2 + ((item + 3) / 4)};
}

} // namespace primtune
