// The key of each run of equal keys, and the total of its values.
#pragma once

#include "model/call.hpp"
#include "operations/common/inputs.hpp"

namespace primtune {

inline const Operation& reduce_by_key_operation() {
  static const Operation operation{
      .prefix = "rbk",
      .stem = "reduce_by_key",
      .header = "tuning_reduce_by_key",
      .parameters = {{"Key", ParameterKind::element, {IteratorKind::discarded}},
                     {"Value", ParameterKind::element, {IteratorKind::constant, IteratorKind::counting}},
                     {"Op", ParameterKind::op}},
      .standard_workloads = {"i32.i32.sum", "i32.i64.sum", "i32.f32.sum", "i32.f64.sum", "i64.i32.sum", "i64.i64.sum",
                             "i64.f32.sum", "i64.f64.sum", "i16.i32.sum", "i32.f32.std_plus"},
      .widest_classes = {16, 32, 0},
      .widest_own = {16, 32, 0},
      // Thrust compiles each call for both widths of count, and one kernel for the wider serves them.
      .other_api = OtherApi{"thrust", "through_thrust", "offset64"},
      .inputs = runs_of_keys(),
      .layout = [](const Workload& workload) -> Layout {
        using Role = BufferLayout::Role;
        return {.buffers = {buffer_of(workload, 0, "keys", Role::input), buffer_of(workload, 1, "values", Role::input),
                            buffer_of(workload, 0, "unique keys", Role::run_output),
                            buffer_of(workload, 1, "aggregates", Role::run_output), run_count_buffer()}};
      }};
  return operation;
}

} // namespace primtune
