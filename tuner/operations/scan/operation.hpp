// A running total of the items.
#pragma once

#include "model/call.hpp"

namespace primtune {

inline const Operation& scan_operation() {
  static const Operation operation{.prefix = "scan",
                                   .stem = "scan",
                                   .header = "tuning_scan",
                                   .parameters = {{"T", ParameterKind::element}, {"Op", ParameterKind::op}},
                                   .standard_workloads = {"i8.sum", "i16.sum", "i32.sum", "i64.sum", "i128.sum",
                                                          "f16.sum", "bf16.sum", "f32.sum", "f64.sum", "i32.max",
                                                          "f32.max", "i64.std_plus", "f32.std_plus"},
                                   .widest_classes = {32, 0},
                                   .widest_own = {32, 0},
                                   .layout = [](const Workload& workload) -> Layout {
                                     using Role = BufferLayout::Role;
                                     return {.buffers = {buffer_of(workload, 0, "input", Role::input),
                                                         buffer_of(workload, 0, "output", Role::item_output)},
                                             .may_run_in_place = true};
                                   }};
  return operation;
}

} // namespace primtune
