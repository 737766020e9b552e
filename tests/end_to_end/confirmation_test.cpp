// What stands between a good measurement and a row.
#include "end_to_end/tuning.hpp"
#include "platforms/cuda/toolkit.hpp"

#include <algorithm>
#include <set>

namespace primtune::testing {
namespace {

using Confirmation = Tuning;

// Scans are the hardest case, since each has four forms that could pass by luck.
TEST_F(Confirmation, OnPureNoiseUnderOneWorkloadInTwentyGetsARow) {
  use_plain_programs();
  std::set<std::string> lucky;
  std::size_t confirmations = 0;
  for (const std::string seed : {"1", "2", "3"}) {
    const std::string database = seed + ".db";
    ASSERT_TRUE(
        exits(fake({"--only", "scan.*", "--seed", seed, "--db", database, "--out", seed, "--max-regression", "90%"},
                   R"({"best_gain": 0, "noise": 0.05})"),
              0));
    for (const Results& group : Store(path(database), Store::Mode::existing).everything()) {
      confirmations += static_cast<std::size_t>(std::ranges::count(group.trials, Stage::confirm, &Trial::stage));
      for (const Decision& decision : group.decisions) {
        if (decision.is_row) {
          lucky.insert(seed + decision.workload);
        }
      }
    }
  }
  EXPECT_GT(confirmations, 100U);
  EXPECT_LT(static_cast<double>(lucky.size()), 0.05 * 3 * 13);
}

TEST_F(Confirmation, AClockThatDriftsChangesNoRanking) {
  const auto ranking = [&](const std::string& database, const std::string& settings) {
    EXPECT_TRUE(exits(fake(grid("11,13,15,17,19") + Strings{"--db", database, "--prune"}, settings), 0));
    std::map<double, std::string> by_score;
    for (const auto& [provenance, trial] : Store(path(database), Store::Mode::existing).trials("scan.i32.sum")) {
      if (trial.stage == Stage::screen) {
        by_score[trial.score] = trial.policy;
      }
    }
    Strings policies;
    std::ranges::transform(by_score, std::back_inserter(policies), [](const auto& entry) { return entry.second; });
    return policies;
  };
  const Strings steady = ranking("steady.db", "{}");
  ASSERT_EQ(steady.size(), 5U);
  EXPECT_EQ(ranking("drifting.db", R"({"drift": 0.25})"), steady);
  EXPECT_EQ(rows_with(19), 4U);
}

TEST_F(Confirmation, AFinalistThatNvccBuildsWorseGivesWayToTheNext) {
  ASSERT_TRUE(exits(fake(grid("15,19,20"), R"({"slow_in_nvcc": "items=19"})"), 0));
  EXPECT_EQ(rows_with(20), 4U);
}

TEST_F(Confirmation, ALossJustPastAFullWaveOfTilesIsLeftToStock) {
  ASSERT_TRUE(exits(fake(grid("19"), R"({"slow_tile_count": 397})"), 0));
  ASSERT_EQ(rows(), 4U);
  for (const auto& [provenance, decision] : decisions()) {
    EXPECT_GT(std::stoi(split(decision.policy, '=').back()), 397 * 256 * 19) << decision.policy;
  }
}

TEST_F(Confirmation, OneWorkloadThatNvccRefusesLeavesItsCohortTheirRows) {
  ASSERT_TRUE(exits(
      fake(grid("19") + Strings{"--only", "scan.f32.max"}, R"({"library_error": "a finalist of scan.f32.max"})"), 0));
  for (const auto& [provenance, decision] : decisions()) {
    EXPECT_EQ(decision.is_row, decision.workload == "scan.i32.sum") << decision.reason;
  }
  EXPECT_EQ(decisions().size(), 8U);
}

TEST_F(Confirmation, ARelatedWorkloadsRowIsTried) {
  const Strings odd_row = split("--set threads=256 --set items=9 --set load=transpose --set store=direct", ' ');
  ASSERT_TRUE(exits(fake(Strings{"--only", "scan.f32.max"} + odd_row, R"({"best_items": 9})"), 0));
  ASSERT_TRUE(decisions().at(0).record.is_row);
  ASSERT_TRUE(exits(fake(whole_search()), 0));
  EXPECT_TRUE(std::ranges::any_of(
      trials(), [&](const auto& trial) { return trial.record.policy == decisions().at(0).record.policy; }));
}

class WithoutNvcc : public Tuning {
protected:
  void SetUp() override {
    const Toolkit toolkit = find_toolkit(std::nullopt);
    fs::create_directory(path("toolkit"));
    fs::create_directory_symlink(toolkit.include, path("toolkit/include"));
    fs::create_directory_symlink(toolkit.nvrtc.parent_path(), path("toolkit/lib64"));
  }

  [[nodiscard]] Ran without_nvcc(const Strings& words) const {
    return run(Strings{"env", "CUDA_HOME=toolkit"} + on_fakes(words));
  }
};

TEST_F(WithoutNvcc, TheFirstFormIsConfirmedOnItsJitBuildAndTheRecordSaysSo) {
  const Ran ran = without_nvcc(grid());
  ASSERT_TRUE(exits(ran, 0));
  EXPECT_THAT(ran.err, HasSubstr("there is no nvcc"));
  ASSERT_EQ(decisions().size(), 1U);
  EXPECT_THAT(decisions()[0].provenance.compiler, HasSubstr("NVRTC"));
  EXPECT_EQ(rows_with(19), 1U);
  for (const std::string& text : {ran.out, header(), primtune({"show", "scan.i32.sum"}).out}) {
    EXPECT_THAT(text, HasSubstr("confirmed on the JIT build"));
  }
  const Ran verified = without_nvcc({"verify"});
  EXPECT_TRUE(exits(verified, 3));
  EXPECT_THAT(verified.err, HasSubstr("no bin/nvcc"));

  ASSERT_TRUE(exits(fake({"--confirm-only"}), 0));
  EXPECT_EQ(rows_with(19), 4U);
  EXPECT_THAT(header(), Not(HasSubstr("JIT")));
}

TEST_F(WithoutNvcc, TheOtherFormsKeepTheirRows) {
  ASSERT_TRUE(exits(fake(grid()), 0));
  ASSERT_TRUE(exits(without_nvcc(grid()), 0));
  EXPECT_EQ(rows_with(19), 4U);
}

} // namespace
} // namespace primtune::testing
