// The tuner's launch of the native segmented reduction, with its real kernel on emulated threads.
#include "host_gpu/native_candidate.hpp"
#include "native/segmented_reduce/emulated_module.hpp"

#include <gmock/gmock.h>

namespace primtune::testing {
namespace {

Measurement check_reduction(const HostKernels& variant) {
  return measure_native<segmented_reduce_model<f32, sum>>("native_segreduce.f32.sum", emulated_reduction_policy,
                                                          variant);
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
