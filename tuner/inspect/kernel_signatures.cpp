#include "inspect/kernel_signatures.hpp"

#include "model/implementation.hpp"

#include <iterator>

namespace primtune {

const std::string& KernelSignature::chooser_in(int series) const {
  return std::prev(choosers.upper_bound(series))->second;
}

std::vector<KernelParameter> KernelSignature::parameters_in(int series) const {
  std::vector<KernelParameter> present = parameters;
  std::erase_if(present, [&](const KernelParameter& each) { return series < each.since || series >= each.before; });
  return present;
}

std::map<int, std::string> choosers_in(const std::string& scope, int selectors_since) {
  return {{0, scope + "::policy_hub"}, {selectors_since, scope + "::policy_selector_from_types"}};
}

const std::vector<KernelSignature>& kernel_signatures() {
  static const std::vector<KernelSignature> signatures = [] {
    std::vector<KernelSignature> all;
    for (const Implementation* each : implementations()) {
      if (const auto* recognisable = dynamic_cast<const Recognisable*>(each)) {
        all.emplace_back(recognisable->signature()).operation = each->description().operation;
      }
    }
    std::ranges::stable_sort(all, {}, &KernelSignature::borrows_kernel);
    return all;
  }();
  return signatures;
}

} // namespace primtune
