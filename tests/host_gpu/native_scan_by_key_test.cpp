// The tuner's launches of the native scan by key, with its real kernels on emulated threads.
#include "host_gpu/native_candidate.hpp"
#include "native/scan_by_key/emulated_module.hpp"

#include <gmock/gmock.h>

namespace primtune::testing {
namespace {

Measurement check_scan_by_key(const std::string& workload, const HostKernels& variant) {
  return measure_native<scan_by_key_model<i64, u32, sum>>(workload, emulated_keyed_scan_policy, variant);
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
