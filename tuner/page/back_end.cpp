#include "page/back_end.hpp"

#include "base/error.hpp"
#include "primitives/registry.hpp"

namespace primtune::page {

std::string WorkloadSpace::brief(const std::string& policy) const {
  try {
    return workload.primitive->brief(workload, space.parse(policy));
  } catch (const Error&) {
    return policy;
  }
}

WorkloadSpace space_for(const std::string& workload, const Provenance& provenance) {
  const Workload parsed = recorded_workload(workload, provenance.family());
  return {parsed, parsed.primitive->space(parsed)};
}

std::string library_of(const Provenance& provenance) { return provenance.arch.library_name(); }

} // namespace primtune::page
