// The key and the length of each run of equal keys.
#pragma once

#include "model/call.hpp"
#include "operations/common/inputs.hpp"

namespace primtune {

inline const Operation& encode_operation() {
  static const Operation operation{
      .prefix = "rle",
      .stem = "encode",
      .header = "tuning_run_length_encode",
      .parameters = {{"Key", ParameterKind::element, {IteratorKind::discarded}}, {"Length", ParameterKind::length}},
      .standard_workloads = {"i8.i32", "i16.i32", "i32.i32", "i64.i32", "i128.i32", "i8.i64", "i16.i64", "i32.i64",
                             "i64.i64", "i128.i64"},
      .widest_classes = {16, 8},
      .widest_own = {16, 8},
      .inputs = runs_of_keys(),
      .layout = [](const Workload& workload) -> Layout {
        using Role = BufferLayout::Role;
        return {.buffers = {buffer_of(workload, 0, "keys", Role::input),
                            buffer_of(workload, 0, "unique keys", Role::run_output),
                            {"lengths", Role::run_output, workload.bytes(1)},
                            run_count_buffer()}};
      }};
  return operation;
}

} // namespace primtune
