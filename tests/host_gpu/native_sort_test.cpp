// The tuner's launches of the native sort, with its real kernels on emulated threads.
#include "host_gpu/native_candidate.hpp"
#include "model/inputs/segments.hpp"
#include "native/sort/emulated_module.hpp"

#include <gmock/gmock.h>

namespace primtune::testing {
namespace {

Measurement measure_sort(const HostKernels& harness, const HostKernels& variant, const std::vector<Cell>& cells) {
  return measure_native<segmented_sort_model<i8, i32>>("native_segsort.i8.i32", emulated_sort_policy, variant, 700,
                                                       cells, harness);
}

TEST(NativeSortOnTheHost, PassesTheCheckWhichMissesNoneOfItsKernels) {
  EXPECT_EQ(measure_sort(host_harness(), emulated_sort(), {}).detail, "");
  HostKernels without_long = emulated_sort();
  without_long["main_v"] = on_whole_grid<>([](Grid /*grid*/) {});
  EXPECT_EQ(measure_sort(host_harness(), without_long, {}).outcome, Outcome::wrong_output);
}

TEST(NativeSortOnTheHost, TheStreamIsNotHeldForACallThatWouldWaitForIt) {
  const auto is_held = [](int segments, const std::string& condition) {
    bool held = false;
    HostKernels harness = host_harness();
    harness["primtune_hold"] = on_whole_grid<>([&](Grid /*grid*/) { held = true; });
    const Cell cell{static_cast<std::uint64_t>(segments), 1, 1, 1, "constant", condition};
    EXPECT_EQ(measure_sort(harness, emulated_sort(), {cell}).samples.size(), 1);
    return held;
  };
  EXPECT_TRUE(is_held(501, ""));
  EXPECT_TRUE(is_held(500, "by_size"));
  EXPECT_FALSE(is_held(501, "by_size"));
}

} // namespace
} // namespace primtune::testing
