// cub::DeviceReduce::Reduce, Sum, Min and Max.
#include "operations/common/cub_reduction.hpp"
#include "operations/reduce/operation.hpp"

namespace primtune {
namespace {

class Reduce final : public CubReduction {
public:
  Reduce() : CubReduction(reduce_operation()) {}

  [[nodiscard]] Program program(const Policy& policy, RuntimeAxes runtime, const std::string& name) const override {
    Program program = CubReduction::program(policy, runtime, name);
    program.launches.back().most_waves = 5; // CUB's subscription factor
    return program;
  }

  [[nodiscard]] LaunchPlan plan(const Program& program, const Operands& operands) const override {
    constexpr int last_pass_threads = 256;
    const Launch& first = program.launches.back();
    const std::uint64_t blocks =
        std::min(blocks_for(operands.items, static_cast<std::uint64_t>(program.tile)), operands.most_blocks);
    // Narrow integers are summed as ints.
    const auto total_bytes = static_cast<std::uint64_t>(std::max(4, operands.layout.buffers[0].element_bytes));
    LaunchPlan plan{.storage_bytes = aligned(std::max<std::uint64_t>(1, blocks) * total_bytes)};
    if (blocks > 0) {
      const std::array work{static_cast<unsigned>(operands.items), static_cast<unsigned>(blocks)};
      plan.steps.push_back({first.kernel, blocks, first.threads, {operands.buffers[0], operands.storage, work}});
    }
    plan.steps.push_back(
        {"last_pass",
         1,
         last_pass_threads,
         {operands.storage, operands.buffers[1], static_cast<int>(blocks), initial_value(operands.layout)}});
    return plan;
  }

  [[nodiscard]] KernelSignature signature() const override {
    using enum KernelParameter::Role;
    const std::string api = "cub::DeviceReduce::Reduce";
    const OtherCall other_determinism{api, "The call asks for a determinism other than run-to-run.",
                                      "Leave the determinism at its default, if the program allows."};
    const OtherCall arg_extreme{"cub::DeviceReduce::ArgMin or ArgMax",
                                "primtune tunes ArgMin and ArgMax only for segments."};
    const OtherCall transforming{"cub::DeviceReduce::TransformReduce", "The call transforms its items.",
                                 "Reduce an array of the transformed items, if the extra traffic is worth it."};
    const OtherCall deferred{api, "The item count is read on the device.", "Pass it by value."};
    return {.prefix = reduce_operation().prefix,
            .api = api,
            .kernel = "DeviceReduceKernel",
            .choosers = choosers_in("reduce", first_series_with_reduce_selectors),
            .parameters = {{policy},
                           {.name = "stable order", .since = 305},
                           {elements, "input", 0},
                           {.since = 305},
                           {offset},
                           {.name = "item count", .since = 305},
                           {op, "operator", 1},
                           {accumulator, "accumulator", 0},
                           initial_total(305),
                           {ignored, "transform"}},
            .policy_arguments = 3,
            .stock_policy = reduction_stock_policy,
            .same_kernel = {{other_determinism, "stable order", {"0"}},
                            {arg_extreme, "input", {"cub::ArgIndexInputIterator"}},
                            {transforming, "transform", {}, {"cuda::std::identity", "cuda::std::__identity"}},
                            {deferred,
                             "item count",
                             {},
                             {"int", "unsigned int", "long", "unsigned long", "long long", "unsigned long long"}}},
            .relatives = {{other_determinism, "DeterministicDeviceReduce"},
                          {other_determinism, "NondeterministicDeviceReduce"}},
            .helpers = {"DeviceReduceSingleTileKernel", "DeviceReduceDeferredSingleTileKernel",
                        "DeterministicDeviceReduceSingleTileKernel",
                        "DeterministicDeviceReduceDeferredSingleTileKernel"},
            .helper_argument = {.kernel = "DeviceReduceSingleTileKernel",
                                .shared = {0, 1, 3, 4, 6, 7},
                                .position = 5,
                                .parameter = initial_total()}};
  }

private:
  [[nodiscard]] int likely_threads() const override { return 384; }
};

} // namespace

OwnedImplementation cub_reduce() { return std::make_unique<Reduce>(); }

} // namespace primtune
