#include "end_to_end/tuning.hpp"

#include <set>

namespace primtune::testing {
namespace {

using Faults = Tuning;

struct Fault {
  std::string name; // of the fakes' setting
  std::string trigger;
  Outcome outcome;
  std::size_t workers; // GPU processes that the run takes
};

class BadVariant : public Tuning, public ::testing::WithParamInterface<Fault> {};

// The fault strikes the policy that would otherwise win.
TEST_P(BadVariant, IsRecordedOnceAndTheSearchGoesOn) {
  const Fault& fault = GetParam();
  const std::string settings = R"({"log": "log", ")" + fault.name + R"(": ")" + fault.trigger + "\"}";
  const Strings time_limit{"--time-limit", fault.outcome == Outcome::timeout ? "1" : "30"};
  ASSERT_TRUE(exits(fake(grid("15,19,20") + time_limit, settings), 0));

  Strings outcomes;
  for (const auto& [provenance, trial] : trials()) {
    if (trial.policy.find("items=19") != std::string::npos) {
      outcomes.push_back(name_of(trial.outcome));
    } else {
      EXPECT_EQ(name_of(trial.outcome), "measured") << trial.policy;
    }
  }
  EXPECT_EQ(outcomes, Strings{name_of(fault.outcome)});
  EXPECT_EQ(rows_with(20), 4U);
  EXPECT_EQ(rows_with(19), 0U);
  EXPECT_THAT(primtune({"show", "scan.i32.sum"}).out, HasSubstr("1 " + name_of(fault.outcome)));

  std::set<std::string> workers;
  for (const std::string& line : split(trim(read_file(path("log"))), '\n')) {
    workers.insert(split(line, ' ').front());
  }
  EXPECT_EQ(workers.size(), fault.workers);
}

INSTANTIATE_TEST_SUITE_P(Each, BadVariant,
                         ::testing::Values(Fault{"wrong_output", "items=19", Outcome::wrong_output, 1},
                                           Fault{"kernel_fault", "items=19", Outcome::crash, 3},
                                           Fault{"worker_crash", "items=19", Outcome::crash, 3},
                                           Fault{"hang", "items=19", Outcome::timeout, 3},
                                           Fault{"compile_error", "row<0, 256, 19,", Outcome::compile_error, 1},
                                           Fault{"compiler_crash", "row<0, 256, 19,", Outcome::compile_error, 1}),
                         [](const auto& test) { return test.param.name; });

TEST_F(Faults, OutOfMemoryIsNotHeldAgainstTheVariant) {
  const Ran ran = fake(grid(), R"({"out_of_memory": "items=19"})");
  ASSERT_TRUE(exits(ran, 3));
  EXPECT_THAT(ran.err, HasSubstr("no room"));
  for (const auto& [provenance, trial] : trials()) {
    EXPECT_THAT(trial.policy, Not(HasSubstr("items=19")));
  }
  ASSERT_TRUE(exits(fake(grid()), 0));
  EXPECT_EQ(rows_with(19), 4U);
}

TEST_F(Faults, FormThatFailsKeepsStockWhileTheOthersGetRows) {
  const Ran ran = fake(grid(), R"({"wrong_form": 3})");
  ASSERT_TRUE(exits(ran, 0));
  for (const auto& [provenance, decision] : decisions()) {
    EXPECT_EQ(decision.is_row, decision.form != "exclusive.offset64") << decision.form;
  }
  EXPECT_EQ(rows_with(19), 3U);
  EXPECT_EQ(rows(), 3U);
  EXPECT_THAT(ran.out, HasSubstr("stock: wrong output"));
}

TEST_F(Faults, StockFailingItsCheckFailsTheRunAndIsTriedAgainNextTime) {
  const Ran ran = fake(grid(), R"({"wrong_stock": true})");
  ASSERT_TRUE(exits(ran, 1));
  EXPECT_THAT(ran.err, HasSubstr("the library's own policy fails the check"));
  EXPECT_TRUE(decisions().empty());
  ASSERT_TRUE(exits(fake(grid()), 0));
  EXPECT_EQ(rows(), 4U);
}

TEST_F(Faults, StockFailingInOneFormLeavesTheOthersTheirRows) {
  ASSERT_TRUE(exits(fake(grid(), R"({"wrong_stock_in": "scan.i32.sum 3"})"), 0));
  EXPECT_EQ(rows(), 3U);
  EXPECT_THAT(primtune({"show"}).out,
              HasSubstr("stock: the library's own policy fails the check in the form exclusive.offset64"));
}

TEST_F(Faults, StockFailingForOneWorkloadDoesNotStopAnother) {
  const Ran ran = fake(whole_search() + Strings{"--only", "rle.i8.i32"}, R"({"wrong_stock_in": "rle.i8.i32"})");
  ASSERT_TRUE(exits(ran, 1));
  EXPECT_THAT(ran.err, HasSubstr("rle.i8.i32: not tuned"));
  EXPECT_EQ(rows(), 4U);
}

TEST_F(Faults, NoGpuSaysWhatWorksWithoutOneAndWritesNothing) {
  const Ran ran = fake(grid(), R"({"arch": 0})");
  EXPECT_TRUE(exits(ran, 3));
  EXPECT_THAT(ran.err, HasSubstr("no GPU was found"));
  EXPECT_THAT(ran.err, HasSubstr("primtune compile --arch sm_90"));
  EXPECT_TRUE(fs::is_empty(path()));
}

TEST_F(Faults, GpuOfAnotherArchitectureIsNamedAndNothingIsWritten) {
  const Ran ran = fake(grid(), R"({"arch": 80})");
  EXPECT_TRUE(exits(ran, 3));
  EXPECT_THAT(ran.err, HasSubstr("Made-up GPU (sm_80), not sm_90"));
  EXPECT_THAT(ran.err, HasSubstr("primtune --arch sm_80"));
  EXPECT_TRUE(fs::is_empty(path()));
}

TEST_F(Faults, GpuWithAlmostNoFreeMemoryIsAnErrorOfTheEnvironment) {
  const Ran ran = fake(grid(), R"({"free_bytes": 1048576})");
  EXPECT_TRUE(exits(ran, 3));
  EXPECT_THAT(ran.err, HasSubstr("1 MiB free"));
}

} // namespace
} // namespace primtune::testing
