// The tuner's launch of the native segmented reduction, with its real kernel on emulated threads.
#include "host_gpu/device_code.hpp"
#include "measure/bench.hpp"
#include "model/workload_names.hpp"
#include "native/segmented_reduce/emulated_module.hpp"
#include "support/jit_program.hpp"

#include <gmock/gmock.h>

namespace primtune::testing {
namespace {

Measurement check_reduction(const HostKernels& variant) {
  const Call call = Call::first_of(parse_workload("native_segreduce.f32.sum"));
  Program program = jit_program(
      {call.workload.searched().front(), {emulated_reduction_policy.begin(), emulated_reduction_policy.end()}});
  program.path = "variant";
  auto device = std::make_unique<HostDevice>(
      std::map<std::string, HostKernels>{{"harness", host_harness()},
                                         {"fixture", host_fixture<segmented_reduce_model<f32, sum>>()},
                                         {"variant", variant}});
  return make_device_bench(std::move(device))
      ->measure({call.workload.name(),
                 call.workload.operation,
                 call.layout(),
                 call.form.index,
                 "harness",
                 "fixture",
                 program,
                 program,
                 5000,
                 {}});
}

TEST(NativeReductionOnTheHost, PassesTheCheckWhichMissesNoBatch) {
  const Measurement whole = check_reduction(emulated_reduction());
  EXPECT_EQ(whole.outcome, Outcome::measured) << whole.detail;
  const HostKernel one_block = [](Grid grid, std::span<void*> arguments) {
    grid.blocks = 1;
    emulated_reduction().at("main_v")(grid, arguments);
  };
  EXPECT_EQ(check_reduction({{"main_v", one_block}}).outcome, Outcome::wrong_output);
}

} // namespace
} // namespace primtune::testing
