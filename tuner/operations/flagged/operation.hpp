// The items whose flags are set. Over a counting iterator, those are the indices of the set flags.
#pragma once

#include "operations/select/operation.hpp"

namespace primtune {

inline const Operation& flagged_operation() {
  static const Operation operation{
      .prefix = "flagged",
      .stem = "flagged",
      .header = "tuning_select",
      .parameters = {{"Flag", ParameterKind::element}, {"T", ParameterKind::element, {IteratorKind::counting}}},
      .extended_workloads = {"i8.i16", "i8.i32", "i8.i64", "i8.counting_i64"},
      .widest_classes = {8, 32},
      .widest_own = {8, 32},
      .inputs = shares_kept(),
      .layout = [](const Workload& workload) -> Layout {
        using Role = BufferLayout::Role;
        return {.buffers = {buffer_of(workload, 0, "flags", Role::input), buffer_of(workload, 1, "items", Role::input),
                            buffer_of(workload, 1, "kept items", Role::run_output), run_count_buffer()},
                .watches_stocks_waves = true};
      },
      .why_unsupported = why_not_selected};
  return operation;
}

} // namespace primtune
