#include "primitives/kernel_signatures.hpp"

#include "primitives/cub.hpp"
#include "primitives/registry.hpp"

#include <algorithm>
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
    for (const Primitive* primitive : registered_primitives()) {
      if (const auto* cub = dynamic_cast<const CubPrimitive*>(primitive)) {
        all.push_back(cub->signature());
      }
    }
    std::ranges::stable_sort(all, {}, &KernelSignature::borrows_kernel);
    return all;
  }();
  return signatures;
}

} // namespace primtune
