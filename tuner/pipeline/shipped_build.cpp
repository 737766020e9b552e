#include "pipeline/shipped_build.hpp"

#include "codegen/headers.hpp"
#include "primitives/registry.hpp"

namespace primtune {

Build build_as_shipped(Builder& builder, const std::vector<CallWithPolicy>& calls, bool has_fallback) {
  std::vector<ConsumerCall> plain;
  Choices rows;
  for (const auto& [workload, form, policy] : calls) {
    plain.push_back({workload, form});
    if (policy) {
      const Slot slot{builder.arch(), canonical_name(workload.name), form.name, builder.series()};
      // No score in the comment, so that equal rows share a cached binary.
      const std::string text = workload.primitive->space(workload).format(*policy);
      rows[slot] =
          make_choice(slot, text, "a finalist of " + workload.name + ": " + text, definition_of(*workload.custom));
    }
  }
  if (rows.empty()) {
    return builder.consumer(plain, {});
  }
  return builder.consumer(
      plain,
      {.headers = render_headers(rows), .is_native = calls.front().workload.is_native(), .has_fallback = has_fallback});
}

} // namespace primtune
