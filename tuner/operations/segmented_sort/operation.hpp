// A stable sort of the pairs in each segment.
#pragma once

#include "kernels/include/primtune/native/sort/plan.hpp"
#include "model/call.hpp"
#include "operations/common/inputs.hpp"

namespace primtune {

// A sort passes over its items many times, and so has fewer and smaller cells than other operations with segments.
// At 2^23 the longest segments are about one for each multiprocessor, and a small tile loses most.
inline InputKind sorted_inputs() {
  InputKind kind = segmented_inputs(two_to(20));
  kind.sizes = {{two_to(16), 1, {2, 4, 10}}, {two_to(18), 0, {0, 2, 6}}, {two_to(20), 2, {2, 2, 6}},
                {two_to(22), 0, {2, 2, 4}},  {two_to(23), 0, {0, 2, 4}}, {two_to(24), 3, {2, 2, 4}}};
  kind.long_call = two_to(18);
  return kind;
}

// cub::DeviceSegmentedSort. With many segments it groups them by size, and the host reads how large the groups are.
inline OtherApi sort_by_size() {
  return {
      .name = "by_size",
      .stem = "segmented_sort_by_size",
      .differs_by_shape = true,
      .is_slow_to_build = true,
      .waits_for_host = [](const Cell& cell) { return segment_count(cell) > native::sort::most_ungrouped_segments; }};
}

inline const Operation& segmented_sort_operation() {
  static const Operation operation{.prefix = "segsort",
                                   .stem = "segmented_sort",
                                   .header = "tuning_segmented_sort",
                                   .parameters = {{"Key", ParameterKind::element}, {"Value", ParameterKind::element}},
                                   .extended_workloads = {"bf16.i64", "f32.i64", "i64.i64"},
                                   .widest_own = {8, 16},
                                   .other_api = sort_by_size(),
                                   .differs_in_a_graph = true,
                                   .inputs = sorted_inputs(),
                                   .chooses_by = {item_count(), number_of_segments()},
                                   .layout = [](const Workload& workload) -> Layout {
                                     using Role = BufferLayout::Role;
                                     return {.buffers = {buffer_of(workload, 0, "keys", Role::input),
                                                         buffer_of(workload, 1, "values", Role::input),
                                                         {"offsets", Role::offsets, 4},
                                                         buffer_of(workload, 0, "sorted keys", Role::item_output),
                                                         buffer_of(workload, 1, "sorted values", Role::item_output)}};
                                   },
                                   .why_unsupported = [](const Workload& workload) -> std::optional<std::string> {
                                     if (!workload.custom->types.empty()) {
                                       return "a sort takes built-in types only";
                                     }
                                     return std::nullopt;
                                   }};
  return operation;
}

} // namespace primtune
