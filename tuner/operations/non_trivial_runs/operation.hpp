// The start and the length of each run of two or more equal keys.
#pragma once

#include "model/call.hpp"
#include "operations/common/inputs.hpp"

namespace primtune {

inline const Operation& non_trivial_runs_operation() {
  static const Operation operation{
      .prefix = "ntr",
      .stem = "non_trivial_runs",
      .header = "tuning_run_length_encode",
      .parameters = {{"Key", ParameterKind::element}, {"Length", ParameterKind::length}},
      .standard_workloads = {"i8.i32", "i16.i32", "i32.i32", "i64.i32", "i128.i32", "i32.i64", "i64.i64"},
      .widest_classes = {16, 8},
      .widest_own = {16, 8},
      .inputs = runs_of_keys(),
      .layout = [](const Workload& workload) -> Layout {
        using Role = BufferLayout::Role;
        const int length = workload.bytes(1);
        return {.buffers = {buffer_of(workload, 0, "keys", Role::input),
                            {"offsets", Role::run_output, length},
                            {"lengths", Role::run_output, length},
                            run_count_buffer()}};
      }};
  return operation;
}

} // namespace primtune
