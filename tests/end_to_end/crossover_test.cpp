// Rows of the default build that leave small calls to stock, and forms that need a search of their own.
#include "codegen/manifest.hpp"
#include "end_to_end/tuning.hpp"

#include <ranges>

namespace primtune::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::ElementsAre;

class Crossover : public Tuning {
protected:
  static Strings one_policy(const std::string& workload) {
    return split("--only " + workload +
                     " --search grid --set threads=256 --set items=19 --set load=direct --set modifier=default"
                     " --set scan=warp_scans --set delay=none --set l2_ns=900",
                 ' ');
  }

  static std::string slow_in(const std::string& cells, std::uint64_t below, const std::string& more = "") {
    return fmt::format(R"({{"slow_cells": "{}", "slow_below": {}{}}})", cells, below, more);
  }

  // Those that the rows have, each once.
  [[nodiscard]] std::set<std::uint64_t> crossovers(const std::string& directory = "generated") const {
    std::set<std::uint64_t> all;
    for (const Choice& choice : read_manifest(path(directory)).choices | std::views::values) {
      if (!choice.row.empty()) {
        all.insert(choice.row.crossover());
      }
    }
    return all;
  }
};

TEST_F(Crossover, GivesARowToAPolicyThatOnlyHurtsSmallInputs) {
  const std::string settings = R"({"hurts_small_inputs": true, "log": "log"})";
  ASSERT_TRUE(exits(fake(grid(), settings), 0));
  EXPECT_EQ(rows_with(19), 4U);
  // Unaligned pointers are slow at 2^16, and are next timed here.
  EXPECT_EQ(occurrences(header(), "static constexpr int from = 262144;"), 4U);
  EXPECT_THAT(primtune({"show"}).out, HasSubstr("from 2^18 256x19"));
  const Decision decision = decisions().at(0).record;
  EXPECT_THAT(decision.policy, ::testing::EndsWith(" from=262144"));
  for (const CellSamples& each : decision.comparison) {
    EXPECT_EQ(each.challenger == each.baseline, each.cell.items < 262144) << each.cell.name();
  }
  ASSERT_TRUE(exits(primtune({"report", "-o", "page.html"}), 0));
  EXPECT_THAT(read_file(path("page.html")), HasSubstr("from 2^18"));

  const Strings asked = jobs();
  ASSERT_TRUE(exits(fake(grid(), settings), 0));
  EXPECT_EQ(jobs(), asked);
}

TEST_F(Crossover, IsLeftOutWhereThePolicyGainsAtEverySize) {
  ASSERT_TRUE(exits(fake(grid()), 0));
  EXPECT_THAT(crossovers(), ElementsAre(0));
  EXPECT_THAT(header(), Not(HasSubstr("int from")));
}

TEST_F(Crossover, IsKeptWhileItHoldsAndMovesWhenItDoesNot) {
  ASSERT_TRUE(exits(fake(grid("19"), slow_in("2^16", two_to(30))), 0));
  ASSERT_THAT(crossovers(), ElementsAre(two_to(17)));
  const auto confirm_on = [&](const std::string& version, const std::string& settings) {
    EXPECT_TRUE(exits(fake({"--confirm-only", "--cccl", build_path("cccl/" + version)}, settings), 0));
    return crossovers();
  };
  EXPECT_THAT(confirm_on("3.1", "{}"), ElementsAre(two_to(17)));
  EXPECT_THAT(confirm_on("3.2", slow_in("2^24", two_to(30))), ElementsAre(two_to(17), two_to(25)));
}

TEST_F(Crossover, IsMeasuredOnAnotherCardAsItIsAndTheOneThatHoldsOnBothShips) {
  const std::string first = slow_in("2^16", two_to(30), R"(, "card": "X100")");
  const std::string second = slow_in("2^24", two_to(30), R"(, "card": "X200")");
  ASSERT_TRUE(exits(fake(grid("19"), first), 0));
  ASSERT_TRUE(exits(fake(grid("19"), second), 0));
  EXPECT_THAT(crossovers(), ElementsAre());
  ASSERT_TRUE(exits(fake({"--confirm-only"}, first), 0));
  EXPECT_THAT(crossovers(), ElementsAre(two_to(25)));
  EXPECT_THAT(primtune({"show", "scan.i32.sum"}).out, ContainsRegex("X200 +regresses: 0\\.8[0-9]+x"));
  ASSERT_TRUE(exits(primtune({"generate", "--card", "X100", "--out", "own"}), 0));
  EXPECT_THAT(crossovers("own"), ElementsAre(two_to(17)));
}

TEST_F(Crossover, MovesPastALossInEachKindOfCell) {
  for (const auto& [cells, power] :
       {std::pair("/1", 24U), {"/32768", 24U}, {"+unaligned", 24U}, {"+warm", 23U}, {"2^8/2", 12U}}) {
    fs::remove(path("primtune.db"));
    ASSERT_TRUE(exits(fake(one_policy("rle.i8.i32") + Strings{"--prune"}, slow_in(cells, two_to(22) + 1)), 0));
    EXPECT_THAT(crossovers(), ElementsAre(two_to(power))) << cells;
  }
}

TEST_F(Crossover, CannotSaveAPolicyThatLosesInSuchCellsAtEverySize) {
  for (const std::string cells : {"/1", "/32768", "/16+unaligned"}) {
    fs::remove(path("primtune.db"));
    ASSERT_TRUE(exits(fake(one_policy("rle.i8.i32"), slow_in(cells, two_to(30))), 0));
    EXPECT_THAT(crossovers(), ElementsAre()) << cells;
    EXPECT_THAT(decisions().at(0).record.reason, HasSubstr(cells + " is"));
  }
}

TEST_F(Crossover, AndTheConditionsOfCellsOutlastEachKindOfExport) {
  ASSERT_TRUE(exits(fake(one_policy("rle.i8.i32"), slow_in("+warm", two_to(17))), 0));
  ASSERT_TRUE(exits(
      fake(one_policy("ntr.i8.i32") + Strings{"--set", "time_slicing=true"}, slow_in("+unaligned", two_to(30))), 0));
  const auto conditions = [&](const std::string& database, const std::string& workload) {
    std::set<std::string> all;
    for (const auto& [provenance, decision] : Store(path(database), Store::Mode::existing).decisions()) {
      for (const CellSamples& each : decision.workload == workload ? decision.comparison : Samples{}) {
        all.insert(each.cell.runs + "," + each.cell.condition);
      }
    }
    return all;
  };
  EXPECT_THAT(conditions("primtune.db", "rle.i8.i32"), ElementsAre(",", ",unaligned", ",warm"));
  for (const std::string kind : {"latest", "compact", "summaries"}) {
    ASSERT_TRUE(exits(primtune({"export", "--" + kind, "-o", kind + ".json"}), 0));
    ASSERT_TRUE(exits(primtune({"import", "--db", kind + ".db", kind + ".json"}), 0));
    ASSERT_TRUE(exits(primtune({"generate", "--db", kind + ".db", "--out", kind}), 0));
    EXPECT_THAT(crossovers(kind), ElementsAre(two_to(18))) << kind;
    EXPECT_THAT(conditions(kind + ".db", "ntr.i8.i32"), ::testing::Contains(",unaligned")) << kind;
  }
}

using OtherForms = Tuning;

TEST_F(OtherForms, OneThatTheFirstFormsWinnersDoNotSuitGetsASearchAndARow) {
  ASSERT_TRUE(exits(fake(whole_search(), R"({"odd_form": 2})"), 0));
  ASSERT_EQ(rows(), 4U);
  for (const Choice& choice : read_manifest(path("generated")).choices | std::views::values) {
    const Candidate& candidate = choice.row.classes.at(0).candidate;
    EXPECT_EQ(candidate.policy.at(1) <= 11, choice.call.form.index == 2) << choice.row_text();
  }
  std::set<std::string> screened;
  for (const auto& [provenance, trial] : trials()) {
    if (trial.stage == Stage::screen) {
      screened.insert(trial.form);
    }
  }
  EXPECT_THAT(screened, ElementsAre("inclusive.offset32", "inclusive.offset64"));

  ASSERT_TRUE(exits(fake(whole_search(), R"({"odd_form": 2, "log": "log"})"), 0));
  EXPECT_THAT(jobs(), ElementsAre());
}

} // namespace
} // namespace primtune::testing
