// cub::DeviceSegmentedReduce.
#include "primitives/reduction.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace primtune {
namespace {

class SegmentedReduce final : public ReductionPrimitive {
public:
  [[nodiscard]] const Description& description() const override {
    static const Description description{
        .prefix = "segreduce",
        .stem = "segmented_reduce",
        .header = "tuning_reduce.cuh",
        .parameters = {{"T", ParameterKind::element}, {"Op", ParameterKind::op}},
        .form_parameters = {"Offset"},
        .extended_workloads = {"bf16.sum", "f32.sum", "f64.sum", "f32.max", "f32.argmax"},
        .more_operators = {"argmin", "argmax"},
        .row_lookup = "reduce_rows.cuh",
        .sources = {"*/segmented_reduce.cuh", "*/reduction*", "*/reduce_row.cuh", "cub/passes.*", "*/extremes.cuh",
                    "*/segments.*", "*/segmented.cu.in", "*/segmented_entry.cuh"}};
    return description;
  }

  [[nodiscard]] std::optional<std::string> why_unsupported(const Workload& workload) const override {
    if (finds_index(workload) && !workload.custom->types.empty()) {
      return fmt::format("here {} is CUB's own, and takes built-in types only; an operator of yours needs another name",
                         workload.arguments[1]);
    }
    return std::nullopt;
  }

  [[nodiscard]] Space space(const Workload& workload) const override {
    Space space = ReductionPrimitive::space(workload);
    if (finds_index(workload)) {
      // CUB reads the items through an iterator, and applies these two to pointers only.
      space.axes[vector].values = {1};
      space.axes[modifier].values = {0};
    }
    return space;
  }

  [[nodiscard]] Layout layout(const Workload& workload) const override {
    using Role = BufferLayout::Role;
    return {.buffers = {buffer_of(workload, 0, "values", Role::input),
                        {"offsets", Role::offsets, 4},
                        finds_index(workload) ? pairs(workload.arguments[0])
                                              : buffer_of(workload, 0, "totals", Role::segment_output)},
            .cells = CellKind::segments};
  }

  [[nodiscard]] LaunchPlan plan(const Program& program, const Operands& operands) const override {
    const Launch& launch = program.launches.back();
    // Where the input is an iterator, its pointer is followed by an index of 0.
    std::vector<Argument> arguments{std::array<std::byte*, 2>{operands.buffers[0], nullptr}, operands.buffers[2]};
    std::ranges::copy(segment_bounds(operands), std::back_inserter(arguments));
    arguments.push_back(initial_value(operands.layout));
    return {.storage_bytes = 1, .steps = {{launch.kernel, operands.segments, launch.threads, arguments}}};
  }

  [[nodiscard]] KernelSignature signature() const override {
    using enum KernelParameter::Role;
    const std::string api = "cub::DeviceSegmentedReduce";
    const OtherCall fixed_size{api, "The segments are given by one size, for which CUB has another kernel."};
    return {.prefix = description().prefix,
            .api = api,
            .kernel = "DeviceSegmentedReduceKernel",
            .choosers = {{0, "reduce::policy_hub"},
                         {first_series_with_reduce_selectors, "segmented_reduce::policy_selector_from_types"}},
            .parameters = {{policy},
                           {elements, "input", 0},
                           {elements, "output", 0},
                           {segment_bounds, "begin offsets"},
                           {segment_bounds, "end offsets"},
                           {segment_index, "index"},
                           {op, "operator", 1},
                           initial_total(),
                           {accumulator, "accumulator", 0}},
            .policy_arguments = 3,
            .stock_policy = reduction_stock_policy,
            .index_operators = {{"cub::ArgMin", "argmin"}, {"cub::ArgMax", "argmax"}},
            .relatives = {{fixed_size, "DeviceFixedSizeSegmentedReduce"}}};
  }

private:
  [[nodiscard]] int likely_threads() const override { return 192; }

  [[nodiscard]] bool finds_index(const Workload& workload) const {
    return std::ranges::count(description().more_operators, workload.arguments[1]) != 0;
  }

  // Of cub::KeyValuePair<int, T>, whose padding may hold anything.
  static BufferLayout pairs(const std::string& type) {
    BufferLayout buffer{"indices and values", BufferLayout::Role::segment_output, 2 * std::max(4, bytes_of(type))};
    append_member(buffer.members, member_of("i32"));
    append_member(buffer.members, member_of(type));
    return buffer;
  }
};

} // namespace

const Primitive& segmented_reduce_primitive() {
  static const SegmentedReduce primitive;
  return primitive;
}

} // namespace primtune
