// A running total of the values, which starts again with each run of equal keys.
#pragma once

#include "model/call.hpp"
#include "operations/common/inputs.hpp"

namespace primtune {

inline const Operation& scan_by_key_operation() {
  static const Operation operation{.prefix = "sbk",
                                   .stem = "scan_by_key",
                                   .header = "tuning_scan_by_key",
                                   .parameters = {{"Key", ParameterKind::element},
                                                  {"Value", ParameterKind::element, {IteratorKind::constant}},
                                                  {"Op", ParameterKind::op}},
                                   .extended_workloads = {"i32.i32.sum", "i64.i64.sum", "i32.f32.sum", "i64.f32.sum"},
                                   .widest_classes = {16, 32, 0},
                                   .stand_in_stem = "scan_by_key_stand_in",
                                   .widest_own = {16, 32, 0},
                                   .inputs = runs_of_keys(),
                                   .layout = [](const Workload& workload) -> Layout {
                                     using Role = BufferLayout::Role;
                                     return {.buffers = {buffer_of(workload, 0, "keys", Role::input),
                                                         buffer_of(workload, 1, "values", Role::input),
                                                         buffer_of(workload, 1, "output", Role::item_output)},
                                             .may_run_in_place = true,
                                             .watches_stocks_waves = true};
                                   }};
  return operation;
}

} // namespace primtune
