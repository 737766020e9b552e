#include "end_to_end/tuning.hpp"

#include <algorithm>
#include <set>

namespace primtune::testing {
namespace {

constexpr const char* logged = R"({"log": "log"})";

std::size_t count_at(const std::vector<Sourced<Trial>>& trials, Stage stage, const std::string& card = "Made-up GPU") {
  return static_cast<std::size_t>(std::ranges::count_if(trials, [&](const Sourced<Trial>& trial) {
    return trial.record.stage == stage && trial.provenance.card == card;
  }));
}

TEST_F(Tuning, StoresPrintsAndGeneratesForEveryOperation) {
  const Strings workloads{"rle.i32.i32", "ntr.i32.i32", "rbk.i32.f32.sum"};
  Strings words = whole_search();
  for (const std::string& workload : workloads) {
    words = words + Strings{"--only", workload};
  }
  const Ran ran = fake(words);
  ASSERT_TRUE(exits(ran, 0));
  for (const auto& [provenance, decision] : decisions()) {
    EXPECT_TRUE(decision.is_row) << decision.workload << ": " << decision.reason;
  }
  for (const std::string& workload : workloads) {
    EXPECT_THAT(ran.out, HasSubstr(workload));
  }
  EXPECT_THAT(ran.out, HasSubstr("worst cell"));
  EXPECT_THAT(ran.err, HasSubstr("[4/4]"));
  EXPECT_THAT(ran.err, Not(HasSubstr("\033")));
  EXPECT_GT(count_at(trials(), Stage::screen), 20U);
  EXPECT_EQ(rows(), 4U);
  for (const char* name : {"primtune/tuning_run_length_encode.cuh", "primtune/tuning_reduce_by_key.cuh"}) {
    EXPECT_THAT(read_file(path("generated") / name), HasSubstr("template <> struct sm90_tuning<"));
  }
  EXPECT_TRUE(exits(primtune({"generate", "--check"}), 0));
}

TEST_F(Tuning, SecondRunRepeatsNoWork) {
  const Ran first = fake(grid(), logged);
  ASSERT_TRUE(exits(first, 0));
  const Strings asked = jobs();
  ASSERT_FALSE(asked.empty());

  const Ran second = fake(grid(), logged);
  EXPECT_TRUE(exits(second, 0));
  EXPECT_EQ(jobs(), asked);
  EXPECT_EQ(second.out, first.out);
  EXPECT_THAT(second.err, HasSubstr("already tuned"));
}

TEST_F(Tuning, InterruptedRunResumesAndEndsAsAnUnbrokenOneDoes) {
  ASSERT_TRUE(
      exits(fake(whole_search() + Strings{"--db", "whole.db", "--out", "whole"}, R"({"log": "whole.log"})"), 0));
  Strings expected = jobs("whole.log");

  // The fake hangs on a policy from the middle of the search, so that the signal always arrives there.
  const std::string middle = expected.at(expected.size() / 2);
  const std::string policy = middle.substr(middle.find("threads="));
  const std::string script =
      R"(policy=$0; "$@" & until grep -qsF "$policy" log || ! kill -0 $!; do sleep 0.02; done; kill -INT $!; wait $!)";
  const Ran interrupted = run(Strings{"bash", "-c", script, policy} +
                              on_fakes(whole_search(), R"({"log": "log", "hang": ")" + policy + "\"}"));
  ASSERT_TRUE(exits(interrupted, 130));
  EXPECT_THAT(interrupted.err, HasSubstr("the same command resumes"));
  EXPECT_FALSE(fs::exists(path("generated")));

  // Only the job that was cut short is asked twice.
  expected.push_back(jobs().back());
  ASSERT_TRUE(exits(fake(whole_search(), logged), 0));
  Strings asked = jobs();
  std::ranges::sort(asked);
  std::ranges::sort(expected);
  EXPECT_EQ(asked, expected);
  EXPECT_TRUE(tree("generated") == tree("whole"));
}

TEST_F(Tuning, GridMeasuresEveryPolicyThatSetLeaves) {
  ASSERT_TRUE(exits(fake(grid("10..21")), 0));
  std::set<std::string> screened;
  for (const auto& [provenance, trial] : trials()) {
    if (trial.stage == Stage::screen && trial.outcome == Outcome::measured) {
      screened.insert(trial.policy);
    }
  }
  EXPECT_EQ(screened.size(), 12U);
  EXPECT_EQ(rows_with(19), 4U);
}

TEST_F(Tuning, PolicyThatHurtsLargeInputsLeavesStockAndShowSaysWhy) {
  ASSERT_TRUE(exits(fake(grid(), R"({"slow_cells": "2^26"})"), 0));
  EXPECT_EQ(rows(), 0U);
  EXPECT_THAT(primtune({"show"}).out, ::testing::ContainsRegex("stock: .*but 2\\^26 is .* slower"));
}

TEST_F(Tuning, FlatLandscapeLeavesStockAndShowSaysWhy) {
  ASSERT_TRUE(exits(fake(whole_search(), R"({"best_gain": 0})"), 0));
  EXPECT_EQ(rows(), 0U);
  EXPECT_THAT(primtune({"show", "scan.i32.sum"}).out, ::testing::ContainsRegex("stock stays [^\n]*1\\.00[0-9]x"));
}

TEST_F(Tuning, CellsShrinkWithLittleMemoryAndTheRecordSaysSo) {
  const Ran ran = fake(grid(), R"({"free_bytes": 268435456})");
  ASSERT_TRUE(exits(ran, 0));
  EXPECT_THAT(ran.err, HasSubstr("cut to 2^24 items"));
  EXPECT_EQ(decisions().at(0).record.comparison.back().cell.name(), "2^24");
  EXPECT_THAT(primtune({"show"}).out, HasSubstr("cells cut to fit memory"));
}

TEST_F(Tuning, RecordsOfAnotherCardModelAreKeptButNotReused) {
  ASSERT_TRUE(exits(fake(grid()), 0));
  ASSERT_TRUE(exits(fake(grid(), R"({"card": "Other GPU"})"), 0));
  for (const char* card : {"Made-up GPU", "Other GPU"}) {
    EXPECT_EQ(count_at(trials(), Stage::screen, card), 3U) << card;
    EXPECT_GE(count_at(trials(), Stage::confirm, card), 4U) << card;
  }
  EXPECT_THAT(header(), HasSubstr("Other GPU"));
}

TEST_F(Tuning, RetuneOfAnUnchangedMachineChangesNoHeader) {
  ASSERT_TRUE(exits(fake(narrow_search("17..21")), 0));
  ASSERT_EQ(rows_with(19), 4U);
  const FileTree before = tree("generated");
  for (const char* seed : {"1", "2", "3"}) {
    ASSERT_TRUE(exits(fake(narrow_search("17..21") + Strings{"--seed", seed}), 0));
    ASSERT_EQ(header(), before.at("primtune/tuning_scan.cuh")) << "seed " << seed;
  }
  EXPECT_EQ(decisions().size(), 4U * 4U);
  EXPECT_TRUE(tree("generated") == before);
}

TEST_F(Tuning, ChallengerThatOnlyTiesLeavesTheRow) {
  // The load modifier makes no difference on the fake GPU.
  ASSERT_TRUE(exits(fake(narrow_search("19") + Strings{"--set", "modifier=ca"}), 0));
  const std::string before = header();
  ASSERT_TRUE(exits(fake(narrow_search("19") + Strings{"--set", "modifier=cg"}), 0));
  EXPECT_EQ(count_at(trials(), Stage::against_row), 4U);
  EXPECT_EQ(header(), before);
}

TEST_F(Tuning, NoiseNeverDisplacesTheBestPolicy) {
  use_plain_programs();
  // Nothing is faster than this row on the fake GPU, but each retune gives its equals another chance.
  ASSERT_TRUE(exits(fake(grid("19")), 0));
  const std::string before = header();
  for (int seed = 1; seed <= 8; ++seed) {
    ASSERT_TRUE(exits(fake(whole_search() + Strings{"--seed", std::to_string(seed)}), 0));
    ASSERT_TRUE(header() == before) << "seed " << seed << " changed a row:\n" << primtune({"show"}).out;
  }
}

TEST_F(Tuning, WorseChallengerThatBeatsStockLeavesTheRow) {
  ASSERT_TRUE(exits(fake(grid("19")), 0));
  ASSERT_TRUE(exits(fake(grid("15")), 0));
  EXPECT_EQ(count_at(trials(), Stage::against_row), 4U);
  EXPECT_EQ(rows_with(19), 4U);
}

TEST_F(Tuning, ClearlyBetterChallengerReplacesTheRow) {
  ASSERT_TRUE(exits(fake(grid("19,23")), 0));
  ASSERT_EQ(rows_with(19), 4U);
  ASSERT_TRUE(exits(fake(grid("19,23"), R"({"card": "Other GPU", "best_items": 23})"), 0));
  EXPECT_EQ(count_at(trials(), Stage::against_row, "Other GPU"), 4U);
  ASSERT_TRUE(exits(primtune({"generate", "--card", "Other"}), 0));
  EXPECT_EQ(rows_with(23), 4U);
  EXPECT_EQ(rows_with(19), 0U);
}

TEST_F(Tuning, ConfirmOnlyCarriesRowsToAnotherCcclWithoutSearching) {
  ASSERT_TRUE(exits(fake(grid() + Strings{"--cccl", build_path("cccl/3.0")}), 0));
  const std::size_t screened = count_at(trials(), Stage::screen);
  ASSERT_TRUE(exits(fake({"--confirm-only", "--cccl", build_path("cccl/3.5")}), 0));
  EXPECT_EQ(count_at(trials(), Stage::screen), screened);
  EXPECT_EQ(count_at(trials(), Stage::confirm), 8U);
  EXPECT_EQ(occurrences(header(), "#if PRIMTUNE_SM90_CCCL == 300 || PRIMTUNE_SM90_CCCL == 305\n"), 4U);
}

TEST_F(Tuning, PartlyConfirmedCcclIsMarkedAndLendsItsMissingRowsOnRequest) {
  ASSERT_TRUE(exits(fake(whole_search() + Strings{"--only", "rle.i8.i32", "--cccl", build_path("cccl/3.0")}), 0));
  const Strings confirm{"--confirm-only", "--cccl", build_path("cccl/3.5")};
  const auto architectures = [&] { return read_file(path("generated/primtune/architectures.cuh")); };
  ASSERT_TRUE(exits(fake(confirm + Strings{"--only", "rle.i8.i32"}), 0));
  EXPECT_THAT(architectures(), HasSubstr("(0 || PRIMTUNE_CCCL == 305) && !defined(PRIMTUNE_ANY_CCCL)"));
  EXPECT_EQ(occurrences(header(), "(defined(PRIMTUNE_ANY_CCCL) && PRIMTUNE_SM90_CCCL == 305)"), 4U);

  ASSERT_TRUE(exits(fake(confirm), 0));
  EXPECT_THAT(architectures(), HasSubstr("(0) && !defined(PRIMTUNE_ANY_CCCL)"));
  EXPECT_THAT(header(), Not(HasSubstr("PRIMTUNE_ANY_CCCL")));
  EXPECT_THAT(primtune({"show", "--cccl-version", "3.5"}).out, Not(HasSubstr("CCCL 3.0")));
}

TEST_F(Tuning, UnsignedTwinConfirmsAndCanWithdrawTheSharedRow) {
  ASSERT_TRUE(exits(fake(grid()), 0));
  ASSERT_EQ(rows_with(19), 4U);
  EXPECT_THAT(primtune({"show", "scan.u32.sum"}).out, HasSubstr("items=19"));

  const Ran ran = fake({"--confirm-only", "--only", "scan.u32.sum"}, R"({"wrong_output": "items=19"})");
  ASSERT_TRUE(exits(ran, 0));
  EXPECT_THAT(ran.err, HasSubstr("loses its row"));
  EXPECT_EQ(rows(), 0U);
}

TEST_F(Tuning, NeitherResultsNorRowsAreLostToASlip) {
  ASSERT_TRUE(exits(fake(grid()), 0));
  const std::string database = read_file(path("primtune.db"));
  EXPECT_TRUE(exits(primtune({"generate", "--changes", "primtune.db"}), 2));
  EXPECT_TRUE(read_file(path("primtune.db")) == database);
  ASSERT_TRUE(exits(primtune({"export", "-o", "all.json"}), 0));
  EXPECT_TRUE(exits(primtune({"generate", "--results", "all.json", "--changes", "./all.json"}), 2));

  ASSERT_TRUE(exits(primtune({"export", "--arch", "sm_80", "-o", "none.json"}), 0));
  EXPECT_TRUE(exits(primtune({"generate", "--results", "none.json", "--check"}), 1));
  fs::remove(path("generated/primtune/manifest.json"));
  EXPECT_TRUE(exits(primtune({"generate", "--results", "none.json"}), 2));
  EXPECT_EQ(rows(), 4U);
}

TEST_F(Tuning, VectorisedLoadsAreNeverRunOnTheCcclWhereTheyFault) {
  const auto vectorised_runs = [&](const std::string& version, const Strings& words) {
    fs::remove(path("log"));
    EXPECT_TRUE(exits(fake(words + Strings{"--cccl", build_path("cccl/" + version)}, logged), 0));
    return occurrences(join(jobs(), "\n"), "load=vectorize");
  };
  EXPECT_GT(vectorised_runs("3.0", narrow_search("19") + Strings{"--set", "load=vectorize"}), 0U);
  ASSERT_EQ(rows(), 4U);
  EXPECT_EQ(vectorised_runs("2.8", {"--confirm-only"}), 0U);
  EXPECT_THAT(primtune({"show"}).out, HasSubstr("vectorised loads fault on unaligned pointers"));
  EXPECT_EQ(vectorised_runs("2.8", narrow_search("19") + Strings{"--set", "load=vectorize,direct"}), 0U);
  EXPECT_EQ(rows(), 8U);
}

TEST_F(Tuning, RowThatFailsOnAnotherCcclHoldsOnlyForTheFirst) {
  ASSERT_TRUE(exits(fake(grid() + Strings{"--cccl", build_path("cccl/3.0")}), 0));
  ASSERT_TRUE(exits(fake({"--confirm-only", "--cccl", build_path("cccl/3.5")}, R"({"wrong_output": "items=19"})"), 0));
  EXPECT_EQ(occurrences(header(), "#if PRIMTUNE_SM90_CCCL == 300\n"), 4U);
  EXPECT_THAT(header(), Not(::testing::ContainsRegex("#[^\n]*305")));
}

} // namespace
} // namespace primtune::testing
