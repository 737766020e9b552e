#include "end_to_end/tuning.hpp"

namespace primtune::testing {
namespace {

using TuningFromAFile = Tuning;

TEST_F(TuningFromAFile, ItsFormsAndCellsAreTheOnesDecidedAndAChangeIsTunedAgain) {
  const auto tune = [&](const std::string& size) {
    write_file(
        path("w.json"),
        R"({"workloads": [{"name": "scan.i32.sum", "forms": ["exclusive.offset64"], "only_these_sizes": true, "sizes": )" +
            size + R"(}], "skipped": [{}]})");
    const Ran ran = fake(grid() + Strings{"--workloads", "w.json"});
    EXPECT_TRUE(exits(ran, 0));
    return ran.err;
  };
  EXPECT_THAT(tune("5000000"), HasSubstr("1 entries under \"skipped\""));
  ASSERT_EQ(decisions().size(), 1);
  EXPECT_EQ(decisions()[0].record.form, "exclusive.offset64");
  EXPECT_EQ(rows_with(19), 1);
  EXPECT_THAT(tune("5e6"), HasSubstr("already tuned"));

  EXPECT_THAT(tune("7000000"), Not(HasSubstr("already tuned")));
  const Samples samples = decisions().back().record.comparison;
  ASSERT_EQ(samples.size(), 1);
  EXPECT_EQ(samples[0].cell.items, 7000000);

  ASSERT_TRUE(exits(primtune({"export", "--latest", "-o", "all.json"}), 0));
  EXPECT_TRUE(exits(primtune({"generate", "--results", "all.json", "--check"}), 0));
  const Ran confirmed = fake({"--confirm-only"});
  EXPECT_TRUE(exits(confirmed, 2));
  EXPECT_THAT(confirmed.err, HasSubstr("name that file with --workloads"));
}

TEST_F(TuningFromAFile, ShapesOfRunsSurviveTheWorkerAndTheDatabase) {
  write_file(path("w.json"),
             R"({"workloads": {"name": "rle.i32.i32", "axes": {"threads": 256, "items": 19, "delay": "none"},
    "runs": [{"distribution": "geometric", "mean": 8}, {"distribution": "zipf", "exponent": 1.2, "max": 8}]}})");
  ASSERT_TRUE(exits(fake({"--workloads", "w.json"}), 0));
  EXPECT_THAT(primtune({"show", "rle.i32.i32"}).out,
              ::testing::AllOf(HasSubstr("2^28/geometric:8"), HasSubstr("2^28/zipf1.2:8")));
  EXPECT_THAT(primtune({"report"}).out, HasSubstr("lengths: zipf1.2:8"));
}

} // namespace
} // namespace primtune::testing
