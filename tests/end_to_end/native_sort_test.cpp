// The native segmented sort's size classes, on the fakes.
#include "end_to_end/tuning.hpp"

namespace primtune::testing {
namespace {

class NativeSortTuning : public Tuning {
protected:
  static Strings search() { return {"--only", "native_segsort.i32.i32", "--jobs", "2"}; }
  [[nodiscard]] std::string classes() const { return read_file(path("generated/primtune/tuning_native.cuh")); }
};

TEST_F(NativeSortTuning, GivesEveryFormARowThatWasTimedAgainstBothSortsOnEveryShape) {
  ASSERT_TRUE(exits(fake(search()), 0));
  EXPECT_EQ(occurrences(classes(), "struct sm90_tuning<i32, i32, "), 4);
  EXPECT_THAT(classes(), HasSubstr("int lane_items = "));
  const std::string shown = primtune({"show", "native_segsort.i32.i32"}).out;
  for (const char* cell : {"2^8/about:2+by_size", "2^20/about:128+by_size", "2^24/parts:8+by_size", "2^24/parts:8 "}) {
    EXPECT_THAT(shown, HasSubstr(cell));
  }
  EXPECT_THAT(fake(search()).err, HasSubstr("already tuned"));
}

TEST_F(NativeSortTuning, LeavesToStockTheSizesAtWhichOnlyTheSortBySizeIsFaster) {
  ASSERT_TRUE(exits(fake(search(), R"({"slow_cells": "about:16+by_size", "slow_below": 5000})"), 0));
  EXPECT_THAT(classes(), ::testing::AllOf(HasSubstr("struct stock_1"), HasSubstr("struct native_2")));
}

} // namespace
} // namespace primtune::testing
