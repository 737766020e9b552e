// The tuner's launches of the native selection, with its real kernel on emulated threads.
#include "host_gpu/native_candidate.hpp"
#include "kernels/harness/common/selection_part.hpp"
#include "native/selection/emulated_module.hpp"

#include <gmock/gmock.h>

namespace primtune::testing {
namespace {

template <class Model>
Measurement check_selection(const std::string& workload, const HostKernels& variant,
                            const Policy& policy = {emulated_selection_policy.begin(),
                                                    emulated_selection_policy.end()}) {
  return measure_native<Model>(workload, policy, variant);
}

TEST(NativeSelectionOnTheHost, PassesTheCheckOfUnique) {
  const Measurement found = check_selection<unique_model<i16>>("native_unique.i16", emulated_unique());
  EXPECT_EQ(found.outcome, Outcome::measured) << found.detail;
}

TEST(NativeSelectionOnTheHost, PassesTheCheckOfUniqueByKeyWhichMissesNoTile) {
  using Model = unique_by_key_model<i16, i32>;
  const Measurement whole = check_selection<Model>("native_ubk.i16.i32", emulated_unique_by_key());
  EXPECT_EQ(whole.outcome, Outcome::measured) << whole.detail;
  const HostKernel one_block = [](Grid grid, std::span<void*> arguments) {
    grid.blocks = 1;
    emulated_unique_by_key().at("main_v")(grid, arguments);
  };
  EXPECT_EQ(check_selection<Model>("native_ubk.i16.i32", {{"main_v", one_block}}).outcome, Outcome::wrong_output);
}

TEST(NativeSelectionOnTheHost, PassesTheChecksOfSelectAndFlaggedWhichTellThemFromUnique) {
  const Measurement select = check_selection<select_model<i16>>("native_select.i16", emulated_select());
  EXPECT_EQ(select.outcome, Outcome::measured) << select.detail;
  const Measurement flagged = check_selection<flagged_model<i16, i32>>("native_flagged.i16.i32", emulated_flagged());
  EXPECT_EQ(flagged.outcome, Outcome::measured) << flagged.detail;
  const Measurement unique = check_selection<select_model<i16>>("native_select.i16", emulated_unique());
  EXPECT_EQ(unique.outcome, Outcome::wrong_output);
  EXPECT_THAT(unique.detail, ::testing::HasSubstr("0% kept"));
}

// A loop with the parameters of CUB's kernel stands for it.
TEST(FlaggedOnTheHost, TheReferenceEqualsAPlainLoopAndTheInputsKeepTheirShares) {
  std::set<long> percents;
  const auto clear = [](Grid /*grid*/, void* /*flags*/, void* /*in*/, void* /*out*/, int* count) { *count = 0; };
  const auto keep = [&](Grid /*grid*/, const float* flags, const long* in, long* out, int* count, void* /*state*/,
                        int items, int /*tiles*/, selection_part part) {
    EXPECT_EQ(part.items, items);
    for (int i = 0; i < items; ++i) {
      if (flags[i] != 0) {
        out[(*count)++] = in[i];
      }
    }
    if (items >= 5000) {
      percents.insert(std::lround(100.0 * *count / items));
    }
  };
  const HostKernels loop{
      {"init", on_whole_grid<void*, void*, void*, int*>(clear)},
      {"main_v", on_whole_grid<const float*, const long*, long*, int*, void*, int, int, selection_part>(keep)}};
  const Measurement found =
      check_selection<flagged_model<f32, i64>>("flagged.f32.counting_i64", loop, {128, 2, 0, 0, 2, 0, 0, 450});
  EXPECT_EQ(found.outcome, Outcome::measured) << found.detail;
  EXPECT_THAT(percents, ::testing::ElementsAre(0, 1, ::testing::AllOf(::testing::Ge(48), ::testing::Le(52)), 100));
}

} // namespace
} // namespace primtune::testing
