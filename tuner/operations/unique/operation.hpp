// The first of each run of equal items.
#pragma once

#include "model/call.hpp"
#include "operations/common/inputs.hpp"

namespace primtune {

inline const Operation& unique_operation() {
  static const Operation operation{.prefix = "unique",
                                   .stem = "unique",
                                   .header = "tuning_unique",
                                   .parameters = {{"T", ParameterKind::element}},
                                   .extended_workloads = {"i8", "i32", "i64", "f32"},
                                   .widest_classes = {32},
                                   .stand_in_stem = "unique_stand_in",
                                   .widest_own = {32},
                                   .other_api = OtherApi{"thrust", "through_thrust", "offset64", "unique_stand_in"},
                                   .inputs = runs_of_keys(),
                                   .layout = [](const Workload& workload) -> Layout {
                                     using Role = BufferLayout::Role;
                                     return {.buffers = {buffer_of(workload, 0, "keys", Role::input),
                                                         buffer_of(workload, 0, "unique keys", Role::run_output),
                                                         run_count_buffer()},
                                             .watches_stocks_waves = true};
                                   }};
  return operation;
}

} // namespace primtune
