// cub::DeviceSegmentedReduce.
#include "operations/common/cub_reduction.hpp"
#include "operations/segmented_reduce/operation.hpp"

namespace primtune {
namespace {

class SegmentedReduce final : public CubReduction {
public:
  SegmentedReduce() : CubReduction(segmented_reduce_operation()) {}

  [[nodiscard]] Space space(const Workload& workload) const override {
    Space space = CubReduction::space(workload);
    if (finds_index(workload)) {
      // CUB reads the items through an iterator, and applies these two to pointers only.
      space.axes[vector].values = {1};
      space.axes[modifier].values = {0};
    }
    return space;
  }

  [[nodiscard]] LaunchPlan plan(const Program& program, const Operands& operands) const override {
    const Launch& launch = program.launches.back();
    // Where the input is an iterator, its pointer is followed by an index of 0.
    std::vector<KernelArgument> arguments{std::array<std::byte*, 2>{operands.buffers[0], nullptr}, operands.buffers[2]};
    std::ranges::copy(segment_bounds(operands), std::back_inserter(arguments));
    // Only a stand-in's kernel takes the item count.
    arguments.insert(arguments.end(), {initial_value(operands.layout), operands.items});
    return {.storage_bytes = 1, .steps = {{launch.kernel, operands.segments, launch.threads, arguments}}};
  }

  [[nodiscard]] KernelSignature signature() const override {
    using enum KernelParameter::Role;
    const std::string api = "cub::DeviceSegmentedReduce";
    const OtherCall fixed_size{api, "The segments are given by one size, for which CUB has another kernel.",
                               "With PRIMTUNE_NATIVE some sizes take the size classes of the call with offsets."};
    return {.prefix = segmented_reduce_operation().prefix,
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
            .relatives = {{fixed_size, "DeviceFixedSizeSegmentedReduce"}},
            .native_kernels = {{"reduction::Reduction<_, {index}, {input}, {output}, {begin offsets}, {end offsets}, "
                                "{operator}, {initial value}>",
                                segmented_reduce_operation().prefix,
                                {"accumulator"}}}};
  }

private:
  [[nodiscard]] int likely_threads() const override { return 192; }
};

} // namespace

OwnedImplementation cub_segmented_reduce() { return std::make_unique<SegmentedReduce>(); }

} // namespace primtune
