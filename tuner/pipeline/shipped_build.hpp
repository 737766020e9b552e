#pragma once

#include "pipeline/builder.hpp"

namespace primtune {

struct CallWithPolicy {
  Workload workload;
  Form form;
  std::optional<Policy> policy; // none for stock
};

// One library of calls to one primitive's public API, with generated headers that hold just these policies as rows.
// If all are stock, it is built without the headers. A call that gets the storage that it asked for needs no fallback.
Build build_as_shipped(Builder& builder, const std::vector<CallWithPolicy>& calls, bool has_fallback = false);

} // namespace primtune
