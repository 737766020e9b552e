// All that the page asks about a workload or a library, beyond what the records say.
#pragma once

#include "model/primitive.hpp"
#include "model/records.hpp"

namespace primtune::page {

struct WorkloadSpace {
  Workload workload;
  Space space;

  // A stored policy, short enough for a table. One that lies outside the space, as stock's may, stays as it is.
  [[nodiscard]] std::string brief(const std::string& policy) const;
};

WorkloadSpace space_for(const std::string& workload, const Provenance& provenance);

std::string library_of(const Provenance& provenance);

} // namespace primtune::page
