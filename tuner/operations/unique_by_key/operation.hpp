// The first key and value of each run of equal keys.
#pragma once

#include "model/call.hpp"
#include "operations/common/inputs.hpp"

namespace primtune {

inline const Operation& unique_by_key_operation() {
  static const Operation operation{
      .prefix = "ubk",
      .stem = "unique_by_key",
      .header = "tuning_unique",
      .parameters = {{"Key", ParameterKind::element}, {"Value", ParameterKind::element}},
      .extended_workloads = {"i32.i32", "i32.i64", "i64.i64"},
      .widest_classes = {16, 32},
      .stand_in_stem = "unique_by_key_stand_in",
      .widest_own = {16, 32},
      .inputs = runs_of_keys(),
      .layout = [](const Workload& workload) -> Layout {
        using Role = BufferLayout::Role;
        return {.buffers = {buffer_of(workload, 0, "keys", Role::input), buffer_of(workload, 1, "values", Role::input),
                            buffer_of(workload, 0, "unique keys", Role::run_output),
                            buffer_of(workload, 1, "kept values", Role::run_output), run_count_buffer()},
                .watches_stocks_waves = true};
      }};
  return operation;
}

} // namespace primtune
