#include "end_to_end/tuning.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace primtune::testing {
namespace {

// Two models of one architecture. The first is fastest at 19 items, and the second gains more, at 25.
class Cards : public Tuning {
protected:
  static Strings both_winners() { return grid("19,25"); }

  [[nodiscard]] Ran on_first(const Strings& words, const std::string& more = "") const {
    return fake(words, R"({"card": "Made-up X100", "log": "log")" + more + "}");
  }

  [[nodiscard]] Ran on_second(const Strings& words, const std::string& more = "") const {
    return fake(words, R"({"card": "Made-up X200", "log": "log", "best_items": 25, "best_gain": 0.3)" + more + "}");
  }

  // The database becomes what another machine would get from it.
  void hand_over() const {
    ASSERT_TRUE(exits(primtune({"export", "--compact", "--latest", "-o", "shipped.json"}), 0));
    fs::remove(path("primtune.db"));
    ASSERT_TRUE(exits(primtune({"import", "shipped.json"}), 0));
    ASSERT_TRUE(exits(primtune({"generate", "--check"}), 0));
  }

  void tune_both() const {
    ASSERT_TRUE(exits(on_first(both_winners()), 0));
    ASSERT_TRUE(exits(on_second(both_winners()), 0));
  }

  [[nodiscard]] std::size_t own_rows_with(const std::string& card, int items) const {
    EXPECT_TRUE(exits(primtune({"generate", "--card", card, "--out", "own"}), 0));
    return occurrences(read_file(path("own/primtune/tuning_scan.cuh")), fmt::format("int items = {};", items));
  }
};

TEST_F(Cards, TheUsualFlowShipsOnlyWhatBothMeasuredAndComesToRest) {
  ASSERT_TRUE(exits(on_first(both_winners()), 0));
  hand_over();
  const Ran second = on_second(both_winners());
  ASSERT_TRUE(exits(second, 0));
  EXPECT_EQ(rows_with(19), 4U);
  hand_over();
  for (const std::string& notes : {second.err, primtune({"generate"}).err, primtune({"show"}).err}) {
    EXPECT_THAT(notes, ::testing::ContainsRegex("4 form.s. may get a better row .* on Made-up X100 .*--confirm-only"));
  }

  const Ran again = on_first(both_winners());
  ASSERT_TRUE(exits(again, 0));
  EXPECT_THAT(again.err, HasSubstr("already tuned"));
  EXPECT_THAT(again.err, Not(HasSubstr("--confirm-only")));
  EXPECT_EQ(rows_with(25), 4U);
  EXPECT_THAT(header(), ::testing::ContainsRegex("X100: 1\\.1[0-9]+x stock, [^\n]*; Made-up X200: 1\\.4[0-9]+x stock"));
  hand_over();
  EXPECT_EQ(own_rows_with("x100", 19), 4U);
  EXPECT_EQ(own_rows_with("Made-up X200", 25), 4U);

  const Strings asked = jobs();
  const std::size_t records = decisions().size();
  for (const Strings& words : {both_winners(), Strings{"--confirm-only"}}) {
    ASSERT_TRUE(exits(on_second(words), 0));
    ASSERT_TRUE(exits(on_first(words), 0));
  }
  EXPECT_EQ(jobs(), asked);
  EXPECT_EQ(decisions().size(), records);
}

TEST_F(Cards, ShowGivesEachWinnersScoreOnEachCard) {
  tune_both();
  ASSERT_TRUE(exits(on_first({"--confirm-only"}), 0));
  const auto shown = nlohmann::json::parse(primtune({"show", "--json"}).out);
  EXPECT_EQ(shown.at("decisions").size(), 8U);
  ASSERT_EQ(shown.at("rows").size(), 4U);
  const nlohmann::json& candidates = shown.at("rows").at(0).at("candidates");
  ASSERT_EQ(candidates.size(), 2U);
  EXPECT_EQ(candidates[0].at("best_on").get<Strings>(), Strings{"Made-up X100"});
  EXPECT_TRUE(candidates[1].at("is_row").get<bool>());
  const auto score = [&](std::size_t i, const char* card) -> double {
    return candidates.at(i).at("cards").at(card).at("score");
  };
  EXPECT_NEAR(score(0, "Made-up X100"), 1.25, 0.01);
  EXPECT_NEAR(score(1, "Made-up X100"), 1.17, 0.01);
  EXPECT_NEAR(score(0, "Made-up X200"), 1.28, 0.01);
  EXPECT_NEAR(score(1, "Made-up X200"), 1.43, 0.01);

  EXPECT_THAT(primtune({"show"}).out,
              ::testing::ContainsRegex("1\\.1[0-9]+x .own 1\\.2[0-9]+x. +1\\.4[0-9]+x +256x25"));
  EXPECT_THAT(primtune({"show", "scan.i32.sum"}).out, ::testing::ContainsRegex("X100 +1\\.2[0-9]+x, its own best"));
  EXPECT_THAT(primtune({"show", "--card", "X200", "scan.i32.sum"}).out, Not(HasSubstr("X100")));
  ASSERT_TRUE(exits(primtune({"report", "-o", "page.html"}), 0));
  EXPECT_EQ(occurrences(read_file(path("page.html")), "The headers hold the best policy for all cards"), 4U);
  EXPECT_THAT(primtune({"report", "--card", "x200"}).out, ::testing::AllOf(HasSubstr("X200"), Not(HasSubstr("X100"))));

  const Ran ambiguous = primtune({"generate", "--card", "made-up"});
  EXPECT_TRUE(exits(ambiguous, 2));
  EXPECT_THAT(ambiguous.err, HasSubstr("could be any of: Made-up X100, Made-up X200"));
  const Ran unknown = primtune({"show", "--card", "X300"});
  EXPECT_TRUE(exits(unknown, 2));
  EXPECT_THAT(unknown.err, HasSubstr("they have: Made-up X100, Made-up X200"));
}

TEST_F(Cards, AWinnerThatHurtsTheOtherCardIsNotTheRow) {
  tune_both();
  ASSERT_TRUE(exits(on_first({"--confirm-only"}, R"(, "hurts_small_inputs": true)"), 0));
  EXPECT_EQ(rows_with(19), 4U);
  hand_over();
  EXPECT_THAT(primtune({"show", "scan.i32.sum"}).out, ::testing::ContainsRegex("X100 +regresses: .*2\\^8 is"));
  EXPECT_EQ(primtune({"show"}).err, "");
}

TEST_F(Cards, ARowThatFailsOnANewCardGoesUntilAnotherHoldsOnBoth) {
  ASSERT_TRUE(exits(on_first(both_winners()), 0));
  const Ran ran = on_second(both_winners(), R"(, "wrong_output": "items=19")");
  ASSERT_TRUE(exits(ran, 0));
  EXPECT_EQ(rows(), 0U);
  EXPECT_THAT(ran.err, HasSubstr("4 form(s) keep stock until another card's winner is measured on Made-up X100"));
  EXPECT_THAT(ran.out, HasSubstr("the best of Made-up X100 regresses on Made-up X200"));
  hand_over();
  ASSERT_TRUE(exits(on_first({"--confirm-only", "--budget", "1m"}), 0));
  EXPECT_EQ(rows_with(25), 4U);
}

TEST_F(Cards, TheRowOutlastsTheRetuneOfTheCardThatFoundItAndAThirdCardMeasuresIt) {
  ASSERT_TRUE(exits(on_first(grid("22")), 0));
  ASSERT_TRUE(exits(on_second(grid("25")), 0));
  ASSERT_TRUE(exits(on_first(grid("19"), R"(, "wrong_output": "items=25")"), 0));
  EXPECT_EQ(own_rows_with("X100", 19), 4U);
  EXPECT_EQ(rows_with(22), 4U);
  hand_over();
  ASSERT_TRUE(exits(fake(grid("17"), R"({"card": "Made-up X300", "best_items": 17})"), 0));
  EXPECT_EQ(rows_with(22), 4U);
  EXPECT_EQ(occurrences(header(), "X300"), 4U);
}

TEST_F(Cards, ACardAdoptsAWinnerThatBeatsItsOwnAndKeepsItsSearch) {
  ASSERT_TRUE(exits(on_first(grid("12")), 0));
  ASSERT_TRUE(exits(on_second(grid("22")), 0));
  ASSERT_TRUE(exits(on_first({"--confirm-only"}), 0));
  hand_over();
  EXPECT_EQ(own_rows_with("X100", 22), 4U);
  EXPECT_TRUE(std::ranges::any_of(trials(), [](const Sourced<Trial>& trial) {
    return trial.provenance.card == "Made-up X100" && trial.record.stage == Stage::screen;
  }));
  EXPECT_THAT(on_first(grid("12")).err, HasSubstr("already tuned"));
}

TEST_F(Cards, AWinnerThatFailsOnlyAgainstTheRowIsNotTheRow) {
  const std::string flaky = R"(, "wrong_output": "against the row")";
  ASSERT_TRUE(exits(on_first(grid("12")), 0));
  ASSERT_TRUE(exits(on_second(grid("22")), 0));
  ASSERT_TRUE(exits(on_first({"--confirm-only"}, flaky), 0));
  EXPECT_EQ(rows_with(12), 4U);

  // Nor is one that failed so as this card's own finalist, before another card chose it.
  ASSERT_TRUE(exits(on_first(grid("24"), flaky), 0));
  ASSERT_TRUE(exits(on_second(grid("24")), 0));
  ASSERT_EQ(own_rows_with("X200", 24), 4U);
  ASSERT_TRUE(exits(on_first({"--confirm-only"}), 0));
  EXPECT_EQ(rows_with(12), 4U);
}

TEST_F(Cards, AFormThatKeepsStockForTheOtherCardDoesSoOnANewVersion) {
  const Strings older = grid("19") + Strings{"--cccl", build_path("cccl/3.0")};
  ASSERT_TRUE(exits(on_first(older), 0));
  ASSERT_TRUE(exits(on_second(older, R"(, "wrong_form": 2)"), 0));
  ASSERT_EQ(rows(), 3U);
  ASSERT_TRUE(exits(on_first({"--confirm-only", "--cccl", build_path("cccl/3.5")}), 0));
  EXPECT_EQ(rows(), 3U);
}

TEST_F(Cards, ConfirmOnlyKeepsToTheFormsThatAFileChose) {
  write_file(path("one.json"), R"({"workloads": [{"name": "scan.i32.sum", "forms": ["exclusive.offset32"]}]})");
  ASSERT_TRUE(exits(on_first(grid("19") + Strings{"--workloads", "one.json"}), 0));
  ASSERT_TRUE(exits(on_second({"--confirm-only"}), 0));
  EXPECT_EQ(rows(), 1U);
  EXPECT_EQ(occurrences(header(), "X200"), 1U);
}

TEST_F(Cards, AVersionThatOneCardConfirmedHasItsRowsAndANote) {
  const Strings older{"--cccl", build_path("cccl/3.0")};
  const Strings newer{"--confirm-only", "--cccl", build_path("cccl/3.5")};
  ASSERT_TRUE(exits(on_first(both_winners() + older), 0));
  ASSERT_TRUE(exits(on_first(newer), 0));
  ASSERT_TRUE(exits(on_second(both_winners() + older), 0));
  EXPECT_EQ(occurrences(header(), "== 305"), 4U);
  EXPECT_THAT(primtune({"generate"}).err,
              HasSubstr("CCCL 3.5: 4 row(s) apply, but were never measured on Made-up X200"));

  ASSERT_TRUE(exits(on_second(newer), 0));
  ASSERT_TRUE(exits(on_first(newer), 0));
  EXPECT_THAT(primtune({"generate"}).err, Not(HasSubstr("CCCL 3.5")));
  EXPECT_EQ(occurrences(header(), "#if PRIMTUNE_SM90_CCCL == 305\n"), 4U);
  EXPECT_EQ(rows_with(25), 4U);
}

TEST_F(Cards, AVersionThatOneCardConfirmsTakesTheRowAndNotABestThatHurtsTheOther) {
  const Strings older{"--cccl", build_path("cccl/3.0")};
  ASSERT_TRUE(exits(on_first(both_winners() + older), 0));
  ASSERT_TRUE(exits(on_second(both_winners() + older, R"(, "wrong_output": "items=19")"), 0));
  ASSERT_TRUE(exits(on_first(Strings{"--confirm-only"} + older), 0));
  ASSERT_EQ(own_rows_with("X100", 19), 4U);
  ASSERT_TRUE(exits(on_first({"--confirm-only", "--cccl", build_path("cccl/3.5")}), 0));
  EXPECT_EQ(rows_with(19), 0U);
  EXPECT_EQ(occurrences(header(), "== 300 || PRIMTUNE_SM90_CCCL == 305\n"), 4U);
}

TEST_F(Cards, WhatWasMeasuredUnderAnotherDefinitionDoesNotCount) {
  write_file(path("sizes.json"), R"({"workloads": [{"name": "scan.i32.sum", "sizes": [1000000]}]})");
  const Strings defined = both_winners() + Strings{"--workloads", "sizes.json"};
  ASSERT_TRUE(exits(on_first(both_winners()), 0));
  const Ran ran = on_second(defined);
  ASSERT_TRUE(exits(ran, 0));
  EXPECT_EQ(rows(), 0U);
  EXPECT_THAT(ran.err, HasSubstr("keep stock until another card's winner is measured on Made-up X100"));
  ASSERT_TRUE(exits(on_first(defined), 0));
  EXPECT_EQ(rows_with(25), 4U);
}

TEST_F(Cards, ConfirmOnlyTriesANewerRowFromAnotherVersionOnce) {
  const Strings older{"--cccl", build_path("cccl/3.0")};
  const Strings newer{"--confirm-only", "--cccl", build_path("cccl/3.5")};
  ASSERT_TRUE(exits(on_first(grid("15") + older), 0));
  ASSERT_TRUE(exits(on_first(newer), 0));
  ASSERT_TRUE(exits(on_first(grid("17") + older), 0));
  ASSERT_TRUE(exits(on_first(newer), 0));
  EXPECT_EQ(rows_with(15), 0U);
  EXPECT_EQ(occurrences(header(), "== 300 || PRIMTUNE_SM90_CCCL == 305\n"), 4U);

  ASSERT_TRUE(exits(on_first(grid("19") + older), 0));
  ASSERT_TRUE(exits(on_first(newer, R"(, "hurts_small_inputs": true)"), 0));
  EXPECT_EQ(rows_with(17), 4U);
  hand_over();
  const Strings asked = jobs();
  ASSERT_TRUE(exits(on_first(newer), 0));
  EXPECT_EQ(jobs(), asked);
}

} // namespace
} // namespace primtune::testing
