// The rows of the selections, on the fakes.
#include "end_to_end/tuning.hpp"

namespace primtune::testing {
namespace {

class NativeSelectionTuning : public Tuning {
protected:
  static Strings search(const std::string& workload) { return {"--only", workload, "--jobs", "2"}; }

  [[nodiscard]] std::string classes() const { return read_file(path("generated/primtune/tuning_native.cuh")); }

  // Of the cells of the first decision.
  [[nodiscard]] std::set<std::string> conditions() const {
    const Samples samples = decisions().at(0).record.comparison;
    const Strings all = mapped(samples, [](const CellSamples& each) { return each.cell.condition; });
    return {all.begin(), all.end()};
  }
};

TEST_F(NativeSelectionTuning, AnExactRowIsAlsoTimedAgainstThrustsKernel) {
  ASSERT_TRUE(exits(fake(search("native_unique.i8")), 0));
  EXPECT_THAT(classes(), HasSubstr("struct sm90_tuning<i8, offset64>"));
  EXPECT_THAT(conditions(), ::testing::Contains("thrust"));
  EXPECT_THAT(fake(search("native_unique.i8")).err, HasSubstr("already tuned"));
}

TEST_F(NativeSelectionTuning, AClassRowIsTimedOnEveryStandInAndComesThroughAnExport) {
  ASSERT_TRUE(exits(fake(search("native_ubk.any16.any64")), 0));
  EXPECT_THAT(classes(), HasSubstr("struct sm90_tuning<any16, any64, any>"));
  EXPECT_THAT(conditions(), ::testing::IsSupersetOf({"array", "difference", "gather", "loop", "maths", "struct"}));
  ASSERT_TRUE(exits(primtune({"export", "--summaries", "-o", "rows.json"}), 0));
  EXPECT_TRUE(exits(primtune({"generate", "--check", "--prune", "--results", "rows.json"}), 0));
}

TEST_F(NativeSelectionTuning, FlagsGetAPlainRowAndSizeClassesFromEveryShareKept) {
  ASSERT_TRUE(exits(fake(search("flagged.i8.counting_i64") + Strings{"--native"}), 0));
  const std::string key = "struct sm90_tuning<i8, counting<i64>, offset64>";
  EXPECT_THAT(read_file(path("generated/primtune/tuning_select.cuh")), HasSubstr(key));
  EXPECT_THAT(classes(), HasSubstr(key));
  const std::string shown = primtune({"show", "flagged.i8.counting_i64"}).out;
  for (const std::string percent : {"0", "1", "50", "99", "100"}) {
    EXPECT_THAT(shown, HasSubstr("2^28/kept:" + percent + " "));
  }
  ASSERT_TRUE(exits(primtune({"export", "-o", "rows.json"}), 0));
  EXPECT_TRUE(exits(primtune({"generate", "--check", "--prune", "--results", "rows.json"}), 0));
}

TEST_F(NativeSelectionTuning, APredicatesClassRowCountsEveryShareKept) {
  ASSERT_TRUE(exits(fake(search("native_select.any32")), 0));
  EXPECT_THAT(classes(), HasSubstr("struct sm90_tuning<any32, any>"));
  std::set<int> percents;
  const Samples samples = decisions().at(0).record.comparison;
  for (const CellSamples& each : samples) {
    if (each.cell.weight > 0) {
      percents.insert(each.cell.max_run);
    }
  }
  EXPECT_THAT(percents, ::testing::ElementsAre(0, 1, 50, 99, 100));
}

} // namespace
} // namespace primtune::testing
