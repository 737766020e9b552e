// The items that a predicate accepts. On arrays, the predicate is the identity, which keeps those that are not zero.
#pragma once

#include "model/call.hpp"
#include "operations/common/inputs.hpp"

namespace primtune {

extern const ShapeNotation share_notation;

inline Cell keeping(int percent, int weight = 0) { return {0, percent, weight, 0, percent_kept}; }

inline InputKind shares_kept() {
  return {.shapes = {keeping(0, 1), keeping(1, 1), keeping(50, 1), keeping(99, 1), keeping(100, 1)},
          .small_checks = {keeping(0), keeping(1), keeping(50), keeping(100)},
          .quick_check = keeping(50),
          .describe = [](const Cell& checked) { return ", " + share_notation.title(checked); },
          .key = "kept",
          .notation = &share_notation,
          .in_real_keys = "zeros"};
}

// Nothing says which of a user's items are zero. Calls on them take class rows.
inline std::optional<std::string> why_not_selected(const Workload& workload) {
  if (!workload.custom->types.empty()) {
    return "a selection is measured on built-in types only, and a call on your own takes its class row";
  }
  return std::nullopt;
}

inline const Operation& select_operation() {
  static const Operation operation{.prefix = "select",
                                   .stem = "select",
                                   .header = "tuning_select",
                                   .parameters = {{"T", ParameterKind::element}},
                                   .extended_workloads = {"i8", "i32", "i64"},
                                   .widest_classes = {32},
                                   .widest_own = {32},
                                   .inputs = shares_kept(),
                                   .layout = [](const Workload& workload) -> Layout {
                                     using Role = BufferLayout::Role;
                                     return {.buffers = {buffer_of(workload, 0, "items", Role::input),
                                                         buffer_of(workload, 0, "kept items", Role::run_output),
                                                         run_count_buffer()},
                                             .watches_stocks_waves = true};
                                   },
                                   .why_unsupported = why_not_selected};
  return operation;
}

} // namespace primtune
