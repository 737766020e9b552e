#pragma once

#include "pipeline/builder.hpp"

namespace primtune {

struct CallWithPolicy {
  Workload workload;
  Form form;
  std::optional<Policy> policy; // none for stock
};

// One library of calls to one primitive's public API, with generated headers that hold just these policies as rows.
// If all are stock, it is built without the headers.
Build build_as_shipped(Builder& builder, const std::vector<CallWithPolicy>& calls);

} // namespace primtune
