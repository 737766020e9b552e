// The total of all items.
#pragma once

#include "model/call.hpp"

namespace primtune {

inline const Operation& reduce_operation() {
  static const Operation operation{
      .prefix = "reduce",
      .stem = "reduce",
      .header = "tuning_reduce",
      .parameters = {{"T", ParameterKind::element}, {"Op", ParameterKind::op}},
      .extended_workloads = {"i32.sum", "i64.sum", "f32.sum", "f64.sum", "f32.max"},
      // A maximum shows one item alone. The number puts that last, first or anywhere.
      .inputs = {.small_checks = {{}, {.max_run = 1}, {.max_run = 2}}},
      .layout = [](const Workload& workload) -> Layout {
        using Role = BufferLayout::Role;
        // One block reduces whatever fits in a tile of CUB's last pass.
        return {.buffers = {buffer_of(workload, 0, "input", Role::input), buffer_of(workload, 0, "total", Role::total)},
                .untuned_items = 16384};
      }};
  return operation;
}

} // namespace primtune
