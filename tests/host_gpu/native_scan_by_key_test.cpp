// The tuner's launches of the native scan by key, with its real kernels on emulated threads.
#include "host_gpu/device_code.hpp"
#include "measure/bench.hpp"
#include "model/workload_names.hpp"
#include "native/scan_by_key/emulated_module.hpp"
#include "support/jit_program.hpp"

#include <gmock/gmock.h>

namespace primtune::testing {
namespace {

Measurement check_scan_by_key(const std::string& workload, const HostKernels& variant) {
  const Call call = Call::first_of(parse_workload(workload));
  Program program = jit_program(
      {call.workload.searched().front(), {emulated_keyed_scan_policy.begin(), emulated_keyed_scan_policy.end()}});
  program.path = "variant";
  auto device = std::make_unique<HostDevice>(
      std::map<std::string, HostKernels>{{"harness", host_harness()},
                                         {"fixture", host_fixture<scan_by_key_model<i64, u32, sum>>()},
                                         {"variant", variant}});
  return make_device_bench(std::move(device))
      ->measure({workload,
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

TEST(NativeScanByKeyOnTheHost, EachKernelPassesTheCheckOfItsOwnWorkload) {
  const Measurement on_arrays = check_scan_by_key("native_sbk.i64.u32.sum", emulated_scan_by_key());
  EXPECT_EQ(on_arrays.outcome, Outcome::measured) << on_arrays.detail;
  const Measurement on_ones = check_scan_by_key("native_sbk.i64.constant_u32.sum", emulated_numbering());
  EXPECT_EQ(on_ones.outcome, Outcome::measured) << on_ones.detail;
  EXPECT_EQ(check_scan_by_key("native_sbk.i64.u32.sum", emulated_numbering()).outcome, Outcome::wrong_output);
}

} // namespace
} // namespace primtune::testing
