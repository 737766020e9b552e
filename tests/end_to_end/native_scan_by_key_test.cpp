// The native scan by key's size classes, on the fakes.
#include "end_to_end/tuning.hpp"

namespace primtune::testing {
namespace {

class NativeScanByKeyTuning : public Tuning {
protected:
  static Strings search(const std::string& arguments) { return {"--only", "native_sbk." + arguments, "--jobs", "2"}; }

  [[nodiscard]] std::string classes() const { return read_file(path("generated/primtune/tuning_native.cuh")); }
};

TEST_F(NativeScanByKeyTuning, GivesEachFormOfRowNumbersARow) {
  ASSERT_TRUE(exits(fake(search("i32.constant_i32.sum")), 0));
  EXPECT_EQ(occurrences(classes(), "struct sm90_tuning<i32, constant<i32>, sum, "), 4);
  EXPECT_THAT(classes(), HasSubstr("int entry_bytes = "));
  EXPECT_THAT(fake(search("i32.constant_i32.sum")).err, HasSubstr("already tuned"));
}

TEST_F(NativeScanByKeyTuning, AClassRowCountsEveryStandInAndComesThroughAnExport) {
  ASSERT_TRUE(exits(fake(search("any32.any64.any")), 0));
  EXPECT_THAT(classes(), HasSubstr("struct sm90_tuning<any32, any64, any, any, any>"));
  std::set<std::string> weighted;
  const Samples samples = decisions().at(0).record.comparison;
  for (const CellSamples& each : samples) {
    if (each.cell.weight > 0) {
      weighted.insert(each.cell.condition);
    }
  }
  EXPECT_THAT(weighted, ::testing::IsSupersetOf({"array", "difference", "gather", "loop", "maths", "struct"}));
  ASSERT_TRUE(exits(primtune({"export", "--summaries", "-o", "rows.json"}), 0));
  EXPECT_TRUE(exits(primtune({"generate", "--check", "--prune", "--results", "rows.json"}), 0));
}

} // namespace
} // namespace primtune::testing
