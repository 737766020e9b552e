// The total of each segment, or the index of its extreme.
#pragma once

#include "model/call.hpp"
#include "operations/common/inputs.hpp"

namespace primtune {

inline bool finds_index(const Workload& workload) {
  return std::ranges::count(workload.operation->more_operators, workload.arguments[1]) != 0;
}

// Of cub::KeyValuePair<int, T>, whose padding may hold anything.
inline BufferLayout indexed_values(const std::string& type) {
  BufferLayout buffer{"indices and values", BufferLayout::Role::segment_output, 2 * std::max(4, bytes_of(type))};
  append_member(buffer.members, member_of("i32"));
  append_member(buffer.members, member_of(type));
  return buffer;
}

// Its reference can afford very long segments, which a kernel may cut into parts: alone, and among many short ones.
inline InputKind reduced_inputs() {
  InputKind kind = segmented_inputs(two_to(24));
  kind.large_checks.push_back({.max_run = 8, .runs = segments_in_all});
  kind.large_checks.push_back({.max_run = 1 << 20, .runs = "zipf1.5"});
  return kind;
}

inline const Operation& segmented_reduce_operation() {
  static const Operation operation{
      .prefix = "segreduce",
      .stem = "segmented_reduce",
      .header = "tuning_reduce",
      .parameters = {{"T", ParameterKind::element}, {"Op", ParameterKind::op}},
      .more_operators = {"argmin", "argmax"},
      .extended_workloads = {"bf16.sum", "f32.sum", "f64.sum", "f32.max", "f32.argmax"},
      .widest_classes = {32, 0},
      .stand_in_stem = "segmented_stand_in",
      .widest_own = {32, 0},
      .inputs = reduced_inputs(),
      .chooses_by = {number_of_segments()},
      .layout = [](const Workload& workload) -> Layout {
        using Role = BufferLayout::Role;
        return {.buffers = {buffer_of(workload, 0, "values", Role::input),
                            {"offsets", Role::offsets, 4},
                            finds_index(workload) ? indexed_values(workload.arguments[0])
                                                  : buffer_of(workload, 0, "totals", Role::segment_output)}};
      },
      .why_unsupported = [](const Workload& workload) -> std::optional<std::string> {
        if (finds_index(workload) && !workload.custom->types.empty()) {
          return fmt::format(
              "here {} is CUB's own, and takes built-in types only; an operator of yours needs another name",
              workload.arguments[1]);
        }
        return std::nullopt;
      }};
  return operation;
}

} // namespace primtune
