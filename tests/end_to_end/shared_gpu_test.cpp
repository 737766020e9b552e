#include "end_to_end/tuning.hpp"

namespace primtune::testing {
namespace {

using SharedGpu = Tuning;

TEST_F(SharedGpu, TuningWaitsForABusyProcessWithoutCountingItAgainstTheTimeLimit) {
  const Ran ran = fake(grid() + Strings{"--time-limit", "2"}, R"({"busy_looks": 5})");
  ASSERT_TRUE(exits(ran, 0));
  EXPECT_EQ(occurrences(ran.err, "another process is using the GPU"), 1U);
  EXPECT_EQ(occurrences(ran.err, "another process used the GPU during this run"), 1U);
  EXPECT_EQ(rows_with(19), 4U);
}

TEST_F(SharedGpu, OneThatStaysEndsTheRunWithNothingStored) {
  const Ran ran = fake(grid() + Strings{"--time-limit", "1"}, R"({"busy_looks": 1000})");
  ASSERT_TRUE(exits(ran, 3));
  EXPECT_THAT(ran.err, HasSubstr("has kept using the GPU for 2 s"));
  EXPECT_TRUE(trials().empty());
}

TEST_F(SharedGpu, AnIdleProcessIsReportedAndTuningGoesOn) {
  const Ran ran = fake(grid(), R"({"idle_processes": 2})");
  ASSERT_TRUE(exits(ran, 0));
  EXPECT_EQ(occurrences(ran.err, "2 other processes have the GPU open"), 1U);
  EXPECT_EQ(rows_with(19), 4U);
}

TEST_F(SharedGpu, DoctorFailsOnlyForABusyProcess) {
  const Ran idle = fake({"doctor"}, R"({"idle_processes": 1})");
  EXPECT_TRUE(exits(idle, 0));
  EXPECT_THAT(idle.out, HasSubstr("seems idle"));
  const Ran busy = fake({"doctor"}, R"({"busy_looks": 1})");
  EXPECT_TRUE(exits(busy, 3));
  EXPECT_THAT(busy.out, HasSubstr("another process is using the GPU"));
}

} // namespace
} // namespace primtune::testing
