#include "base/process.hpp"
#include "end_to_end/tuning.hpp"
#include "search/comparison.hpp"

namespace primtune::testing {
namespace {

class Budget : public Tuning {
protected:
  Budget() { use_plain_programs(); }

  // In seconds.
  double time_of(const Strings& words, const std::string& settings = "{}") {
    const Clock::time_point started = Clock::now();
    ran_ = fake(words, settings);
    EXPECT_TRUE(exits(ran_, 0));
    return Seconds(Clock::now() - started).count();
  }

  [[nodiscard]] double score() const { return compare(decisions().back().record.comparison).score; }

  Ran ran_;
};

TEST_F(Budget, IsSpentToWithinATenthAndEveryWorkloadIsDecided) {
  EXPECT_NEAR(
      time_of({"--only", "scan.*.max", "--only", "rle.i8.*", "--only", "ntr.i8.i32", "--jobs", "2", "--budget", "10s"}),
      10, 1);
  EXPECT_THAT(ran_.err, Not(HasSubstr("ran out")));
  EXPECT_THAT(ran_.err, HasSubstr("wrote 11 row(s)"));
}

TEST_F(Budget, CoversCubsPoliciesAndTheNativeKernelsTogether) {
  EXPECT_NEAR(time_of({"--only", "rle.i8.i32", "--native", "--jobs", "2", "--budget", "7s"}), 7, 0.7);
  EXPECT_THAT(ran_.err, HasSubstr("wrote 2 row(s)"));
}

// The best policy is far from where the prior looks, so that the usual three rounds do not get there.
TEST_F(Budget, GoesOnFromAFinishedSearchAndImprovesIt) {
  const std::string far_away = R"({"best_items": 4, "best_gain": 0.3})";
  time_of(whole_search(), far_away);
  const double usual = score();
  const std::size_t usual_trials = trials().size();
  time_of(whole_search() + Strings{"--budget", "4s"}, far_away);
  EXPECT_GT(trials().size(), 2 * usual_trials);
  EXPECT_GT(score(), usual * 1.01);
}

TEST_F(Budget, ThatHasRoomForTheUsualCourseGivesRowsHoweverBadlyConfirmingWasEstimated) {
  time_of(whole_search() + Strings{"--budget", "6s"}, R"({"library_ms": 2300})");
  EXPECT_EQ(rows(), 4U);
}

TEST_F(Budget, EndsEarlyWhenNothingIsLeftToTry) {
  EXPECT_LT(time_of(grid() + Strings{"--budget", "1h30m"}), 60);
  EXPECT_EQ(rows_with(19), 4U);
}

TEST_F(Budget, ThatRunsOutNamesWhatIsUndecidedAndKeepsTheTrials) {
  EXPECT_LT(time_of(grid() + Strings{"--budget", "2 s"}, R"({"hang": "items=19"})"), 10);
  EXPECT_THAT(ran_.err, HasSubstr("ran out before these were decided: scan.i32.sum"));
  EXPECT_TRUE(decisions().empty());
  EXPECT_FALSE(trials().empty());
  time_of(grid());
  EXPECT_EQ(rows_with(19), 4U);
}

TEST_F(Budget, ThatRunsOutInARetuneLeavesTheReasonWhyAFormKeepsStock) {
  time_of(grid("19"), R"({"wrong_form": 3})");
  time_of(grid("19,20") + Strings{"--budget", "2s"}, R"({"card": "Other GPU", "hang": "items=20"})");
  EXPECT_THAT(ran_.err, HasSubstr("ran out"));
  EXPECT_THAT(primtune({"show"}).out, HasSubstr("stock: wrong output"));
}

TEST_F(Budget, ThatIsTooShortForEveryWorkloadOrPolicyStillGivesRows) {
  time_of({"--jobs", "2", "--budget", "6s"});
  EXPECT_GT(rows(), 0U);
  time_of({"--only", "rle.i8.u32", "--search", "grid", "--set", "delay=none", "--set", "l2_ns=900", "--budget", "4s"});
  EXPECT_EQ(decisions().back().record.workload, "rle.i8.u32");
  EXPECT_TRUE(decisions().back().record.is_row);
}

TEST_F(Budget, ThatIsNoTimeIsRefused) {
  for (const std::string text : {"5", "m", "-5m", "5 parsecs", "0s", "1e9h", "nans", "infs", "1h30", "99999h"}) {
    const Ran ran = fake(grid() + Strings{"--budget=" + text});
    EXPECT_TRUE(exits(ran, 2)) << text;
    EXPECT_THAT(ran.err, HasSubstr("--budget " + text));
  }
}

} // namespace
} // namespace primtune::testing
