// The numbers that the report plots.
#include "db/store.hpp"
#include "report/page/heat_map.hpp"
#include "report/page/overview.hpp"
#include "report/page/page.hpp"
#include "report/page/plot.hpp"
#include "report/page/rejections.hpp"
#include "report/page/size_curves.hpp"
#include "report/page/timeline.hpp"
#include "support/made_up_search.hpp"
#include "support/sandbox.hpp"

#include <cmath>
#include <limits>

namespace primtune::testing {
namespace {

using ::testing::ElementsAre;

std::vector<page::Setup> setups_of(const std::vector<Results>& results) {
  std::vector<Sourced<Decision>> decisions;
  std::vector<Sourced<Trial>> trials;
  for (const Results& group : results) {
    for (const Decision& decision : group.decisions) {
      decisions.push_back({group.provenance, decision});
    }
    for (const Trial& trial : group.trials) {
      trials.push_back({group.provenance, trial});
    }
  }
  sort_oldest_first(decisions);
  return page::sort_into_setups(decisions, trials);
}

TEST(PageSize, ItLeavesOutPlotsAndThenOverviewsToStayUnderItsLimit) {
  std::vector<Results> cards(4, made_up_search());
  for (std::size_t i = 0; i < cards.size(); ++i) {
    cards[i].provenance.card += std::to_string(i);
  }
  cards.front().trials.clear();
  const std::vector<page::Setup> setups = setups_of(cards);
  const std::string whole = page::report_page(setups);
  EXPECT_EQ(occurrences(whole, "<article"), 4);
  EXPECT_EQ(page::report_page(setups, whole.size()), whole);

  const std::string shorter = page::report_page(setups, whole.size() - 1);
  EXPECT_LT(shorter.size(), whole.size());
  EXPECT_EQ(occurrences(shorter, "<article"), 3);
  EXPECT_THAT(shorter, Not(HasSubstr("hold no search"))) << "the card that did not search goes first";
  EXPECT_EQ(occurrences(shorter, "class=\"overview\""), 4);
  EXPECT_EQ(occurrences(shorter, "plots are left out"), 1);

  const std::string least = page::report_page(setups, 0);
  EXPECT_EQ(occurrences(least, "table and plots are left out"), 4);
  EXPECT_EQ(occurrences(least, "class=\"overview\"") + occurrences(least, "<article"), 0);
}

page::Evidence evidence_of(const std::vector<Results>& results) { return setups_of(results).at(0).workloads.at(0); }

Strings labels_of(const page::Scale& scale) {
  Strings labels;
  std::ranges::transform(scale.ticks, std::back_inserter(labels), &page::Tick::label);
  return labels;
}

Strings reasons_in(const Results& results) {
  const page::Evidence evidence = evidence_of({results});
  Strings reasons;
  std::ranges::transform(page::rejections_of(evidence).entries, std::back_inserter(reasons),
                         &page::Rejections::Entry::why);
  return reasons;
}

TEST(PageText, IsEscapedUnlessItIsMarkup) {
  const std::string text = "<a b='c' d=\"e\">&{}@X@";
  EXPECT_EQ(page::markup("<p>{}{}{:.1f}</p>", text, page::markup("<br>"), 0.26).source(),
            "<p>&lt;a b=&#39;c&#39; d=&quot;e&quot;&gt;&amp;{}@X@<br>0.3</p>");
}

TEST(PageText, KeepsUtf8AndReplacesTheRest) {
  EXPECT_EQ(page::Html::text("é 显卡 \U0001F680\n?\\").source(), "é 显卡 \U0001F680\n?\\");
  // A stray byte, a cut character, an overlong '<', a surrogate, two controls, and a right-to-left override.
  const Strings broken{"\xff", "\xe2", "\xc0\xbc", "\xed\xa0\x80", "\x1b", {'\0'}, {'\xe2', '\x80', '\xae'}};
  for (const std::string& text : broken) {
    EXPECT_EQ(page::Html::text(join({text, text}, "<")).source(), "\uFFFD&lt;\uFFFD");
  }
}

TEST(PageSetups, NeverPoolCardsArchitecturesOrVersions) {
  std::vector<Results> results(4, made_up_search());
  results[1].provenance.card = "Other GPU";
  results[1].decisions[0].time_ms += 1;
  results[1].decisions[0].comparison = made_up_samples(2);
  results[2].provenance.arch = {80};
  results[3].provenance.library = {2, 8, 0};
  results[3].trials.clear();
  Strings found;
  for (const page::Setup& setup : setups_of(results)) {
    const page::Totals totals = page::totals_of(setup);
    found.push_back(fmt::format("{} {} {} {:.2f} {}", setup.arch.name(), setup.card, setup.library,
                                totals.speedup.value_or(0), totals.trials));
  }
  EXPECT_THAT(found, ElementsAre("sm_80 Made-up GPU CCCL 3.0 1.25 12", "sm_90 Made-up GPU CCCL 3.0 1.25 12",
                                 "sm_90 Made-up GPU CCCL 2.8 1.25 0", "sm_90 Other GPU CCCL 3.0 2.00 12"));
}

TEST(PageSetups, LeaveOutTrialsThatAreStaleOrOnOtherCells) {
  Results results = made_up_search();
  Results stale = results;
  stale.provenance.compiler = "older";
  stale.decisions[0].time_ms = 1;
  Results same_model = results;
  same_model.provenance.uuid = "another";
  same_model.decisions.clear();
  same_model.trials = {scan_trial(21, Stage::screen, stored_tile(64, 7), 0.5)};
  for (const int second : {1, 200}) {
    results.trials.push_back(scan_trial(second, Stage::screen, stored_tile(32, 1), 9));
    results.trials.back().plan = "other cells";
  }
  const page::Evidence evidence = evidence_of({stale, results, same_model});
  EXPECT_EQ(evidence.trials.size(), 13U);
  EXPECT_EQ(evidence.left_out, 14U);
  EXPECT_EQ(evidence.sources, (std::set{results.provenance, same_model.provenance}));
  EXPECT_FALSE(page::heat_map_of(evidence).squares.contains({32, 1}));
}

TEST(PageSetups, CountARecordOnceInAnyOrder) {
  Results whole = made_up_search();
  whole.trials[10].samples = made_up_samples(0.9);
  Results compact = made_up_search();
  std::ranges::reverse(compact.trials);
  const std::string expected = page::report_page(setups_of({whole}));
  EXPECT_NE(page::report_page(setups_of({compact})), expected);
  EXPECT_EQ(page::report_page(setups_of({compact, whole})), expected);
  EXPECT_EQ(page::report_page(setups_of({whole, compact, whole})), expected);
}

TEST(PageSetups, PutTwinsUnderTheOneThatWasDecidedLast) {
  Results twin = made_up_search();
  twin.trials.clear();
  twin.decisions[0].workload = "scan.u32.sum";
  twin.decisions[0].time_ms += 1;
  const std::vector<page::Setup> setups = setups_of({made_up_search(), twin});
  ASSERT_EQ(setups.at(0).workloads.size(), 1U);
  EXPECT_EQ(setups[0].workloads[0].name(), "scan.u32.sum");
  EXPECT_EQ(setups[0].workloads[0].left_out, 12U);
}

TEST(PageOverview, WeighsWorkloadsAlikeAndCountsStockAsOne) {
  Results results = made_up_search();
  results.decisions.resize(3, results.decisions[0]);
  results.decisions[0].is_row = false;
  results.decisions[1].form = "exclusive.offset32";
  results.decisions[2].workload = "scan.i64.sum";
  results.decisions[2].comparison = made_up_samples(2);
  results.trials.back().workload = "scan.i8.sum"; // undecided
  const page::Setup setup = setups_of({results}).at(0);
  const page::Totals totals = page::totals_of(setup);
  EXPECT_NEAR(totals.speedup.value_or(0), std::sqrt(std::sqrt(1.25) * 2), 1e-4);
  EXPECT_EQ(totals.rows, 2U);
  EXPECT_EQ(totals.forms, 3U);
  EXPECT_EQ(setup.workloads.at(0).lead(), nullptr);
  EXPECT_EQ(setup.workloads.at(1).lead()->decision.form, "exclusive.offset32");
}

TEST(PageOverview, GivesTheShareOfTheCopyRateOfThePolicyInForce) {
  Results results = made_up_search();
  results.decisions[0].comparison = {{{1000, 0, 1, 1}, 1000, {1000}, {1000}}, {{5000, 0, 1, 1}, 6000, {4000}, {3000}}};
  results.decisions[0].copy_rate = 4'000'000'000;
  page::FormResult result = evidence_of({results}).form_results.at(0);
  const auto share = [&] { return page::copy_share_of(result).value_or(page::CopyShare{}); };
  EXPECT_NEAR(share().stock, 0.375, 1e-9);
  EXPECT_NEAR(share().in_force, 0.5, 1e-9);
  result.decision.is_row = false;
  EXPECT_NEAR(share().in_force, 0.375, 1e-9);
  result.decision.copy_rate = 0;
  EXPECT_FALSE(page::copy_share_of(result));
}

TEST(PageHeatMap, HoldsTheBestScreenOfEachShape) {
  const page::Evidence evidence = evidence_of({made_up_search()});
  const page::HeatMap map = page::heat_map_of(evidence);
  Strings squares;
  for (const auto& [shape, square] : map.squares) {
    squares.push_back(fmt::format("{}x{} {} {} of {}", shape.threads, shape.items, name_of(square.best->outcome),
                                  square.best->score, square.trials));
  }
  // The sweep at 1.3 yields to a screen of its shape; the one at 1.06 has none.
  EXPECT_THAT(squares,
              ElementsAre("128x15 measured 1.01 of 1", "128x19 measured 0.88 of 1", "256x19 measured 1.22 of 3",
                          "256x21 crash 0 of 1", "512x15 measured 1.06 of 1", "512x21 pruned 0 of 1"));
  EXPECT_EQ(map.stock, (page::Shape{128, 15}));
  EXPECT_EQ(map.winner, (page::Shape{256, 19}));
}

TEST(PageHeatMap, MarksStockFromAnySpaceAndNoWinnerWithoutARow) {
  Results results = made_up_search();
  results.decisions[0].is_row = false;
  results.decisions[0].stock_policy = "algorithm=other items=300 threads=48";
  const page::Evidence decided = evidence_of({results});
  EXPECT_EQ(page::heat_map_of(decided).stock, (page::Shape{48, 300}));
  EXPECT_FALSE(page::heat_map_of(decided).winner);
  results.decisions.clear();
  EXPECT_EQ(page::heat_map_of(evidence_of({results})).stock, (page::Shape{128, 15}));
}

TEST(PageHeatMap, ColoursGainsAndLossesAlike) {
  for (const auto& [percent, level] : std::map<long, int>{{0, 0}, {1, 0}, {2, 1}, {5, 2}, {19, 3}, {20, 4}, {900, 4}}) {
    EXPECT_EQ(page::HeatMap().level_of(percent), level);
    EXPECT_EQ(page::HeatMap().level_of(-percent), -level);
  }
}

TEST(PageHeatMap, SpreadsItsColoursOverLargeGains) {
  Results results = made_up_search();
  results.trials[3].score = 1.8;
  const page::Evidence evidence = evidence_of({results});
  const page::HeatMap map = page::heat_map_of(evidence);
  EXPECT_THAT(map.gain_steps, ElementsAre(2, 40, 60, 72));
  EXPECT_EQ(map.level_of(50), 2);
  EXPECT_EQ(map.level_of(-50), -4);
}

TEST(PageSizes, HaveACurveForEachRunShapeWithStudentsInterval) {
  const auto curves = page::size_curves_of({{{70'000, 7, 0, 2}, 1, {1000, 4000}, {1000, 1000}},
                                            {{12, 1000, 1, 1}, 1, {900}, {1000}},
                                            {{300, 7, 5, 1}, 1, {1500}, {1000}}});
  ASSERT_EQ(curves.size(), 2U);
  EXPECT_DOUBLE_EQ(curves.at({"", 1000}).at(0).measured.speedup, 0.9);
  EXPECT_EQ(curves.at({"", 7}).at(0).measured.cell.name(), "300/7");
  // The log ratios 0 and 2 ln 2 have ln 2 as both their mean and its standard error, with one degree of freedom.
  const page::SizePoint& point = curves.at({"", 7}).at(1);
  EXPECT_EQ(point.measured.cell.weight, 0);
  EXPECT_DOUBLE_EQ(point.measured.speedup, 2);
  EXPECT_NEAR(std::log2(point.low), 1 - 12.706, 1e-9);
  EXPECT_NEAR(std::log2(point.high), 1 + 12.706, 1e-9);
}

TEST(PageTimeline, FollowsTheBestScreenAndLeavesOutPauses) {
  Results results = made_up_search();
  results.trials.push_back(scan_trial(31, Stage::against_row, stored_tile(64, 9), 1.001));
  results.trials.push_back(scan_trial(32, Stage::confirm, stored_tile(256, 19), 1.5));
  results.trials.back().form = "exclusive.offset32";
  results.trials.push_back(scan_trial(90'000, Stage::screen, stored_tile(64, 7), 1.1));
  results.trials.push_back(scan_trial(90'005, Stage::screen, stored_tile(64, 9), 1.4));
  const page::Evidence evidence = evidence_of({results});
  const page::Timeline timeline = page::timeline_of(evidence);
  Strings records;
  for (const auto& [seconds, trial] : timeline.records) {
    records.push_back(fmt::format("{} at {}", trial->score, seconds));
  }
  EXPECT_THAT(records, ElementsAre("1.01 at 1", "1.22 at 3", "1.4 at 27"));
  EXPECT_THAT(timeline.pauses, ElementsAre(22));
  EXPECT_EQ(timeline.points.size(), 11U);
}

TEST(PageRejections, ListFaultsFirstAndCountTheScreened) {
  EXPECT_THAT(reasons_in(made_up_search()),
              ElementsAre("misaligned address", "1.200x, behind the row's 1.240x", "too much shared memory"));
  const page::Evidence evidence = evidence_of({made_up_search()});
  EXPECT_EQ(page::rejections_of(evidence).no_faster, 1U);
  EXPECT_EQ(page::rejections_of(evidence).outranked, 3U);
}

TEST(PageRejections, SayWhyAFinalistLostWithOrWithoutSamples) {
  Results results = made_up_search();
  results.decisions[0].is_row = false;
  results.decisions[0].reason = "the stored reason";
  results.trials = {scan_trial(1, Stage::against_row, stored_tile(64, 1), 1.002),
                    scan_trial(2, Stage::confirm, stored_tile(256, 19), 1.3),
                    scan_trial(3, Stage::confirm, stored_tile(64, 2), 1.2),
                    scan_trial(4, Stage::confirm, stored_tile(64, 3), 1.1),
                    scan_trial(5, Stage::confirm, stored_tile(64, 4), 0.9),
                    scan_trial(6, Stage::race, stored_tile(64, 5), 0.8),
                    scan_trial(7, Stage::race, stored_tile(64, 2), 1.5)};
  results.trials[2].slowdown = 0.07;
  results.trials[4].samples = made_up_samples(0.9);
  EXPECT_THAT(reasons_in(results),
              ElementsAre("1.002x against the row that it challenged", "the stored reason",
                          "1.200x, but a cell is at least 7.0% slower", HasSubstr("are not in these results"),
                          HasSubstr("is not above 1"), "0.800x, no faster than stock"));
}

TEST(PageScales, HaveRoundTicksAndPlaceValuesBetweenThem) {
  EXPECT_THAT(labels_of(page::speedup_scale(1.1, 1.42)), ElementsAre("1.0×", "1.1×", "1.2×", "1.3×", "1.4×"));
  EXPECT_THAT(labels_of(page::speedup_scale(1, 1)), ElementsAre("1.00×", "1.01×", "1.02×"));
  EXPECT_THAT(labels_of(page::time_scale(1200)), ElementsAre("0 min", "5 min", "10 min", "15 min", "20 min"));
  EXPECT_THAT(labels_of(page::size_scale(1U << 16U, 1U << 28U)), ElementsAre("2^16", "2^20", "2^24", "2^28"));
  EXPECT_THAT(labels_of(page::size_scale(1000, 1000)), ElementsAre("2^9", "2^10"));
  const page::Plot plot{page::time_scale(100), page::speedup_scale(0.5, 1.5), 400, 200};
  EXPECT_DOUBLE_EQ(plot.x(25) - plot.x(0), (plot.x(100) - plot.x(0)) / 4);
  EXPECT_LT(plot.y(1.5), plot.y(1));
  EXPECT_EQ(plot.y(0.1), plot.y(0.5));
}

TEST(Page, HasOnlyFiniteNumbersWhateverAFileHolds) {
  constexpr auto most = std::numeric_limits<std::int64_t>::max();
  Results results = made_up_search();
  results.decisions[0].time_ms = most;
  results.decisions[0].comparison = {{{0, -3, 1, 0}, 0, {most, 1}, {1, most}},
                                     {{std::numeric_limits<std::uint64_t>::max(), 0, 9, 0}, 1, {most}, {1}}};
  results.trials[0].time_ms = -most;
  results.trials[1].score = 1e308;
  results.trials[2].score = -1;
  results.trials[3].score = 1e-300;
  results.trials[4].time_ms = most;
  const std::string html = page::report_page(setups_of({results}));
  EXPECT_THAT(html, HasSubstr("<polyline"));
  EXPECT_THAT(html, Not(::testing::ContainsRegex("[^a-z](nan|inf)[^a-z]")));
}

TEST(Page, StaysSmallHoweverLongTheSearch) {
  Results results = made_up_search();
  for (int i = 0; i < 20'000; ++i) {
    const std::string policy = stored_tile(32 * (1 + (i % 10)), 1 + (i / 10 % 10), i / 100);
    results.trials.push_back(i % 2 == 0 ? scan_trial(100 + i, Stage::screen, policy, 1 + (i % 7 * 0.01))
                                        : failed_scan_trial(100 + i, policy, Outcome::pruned, "too large"));
  }
  const std::string html = page::report_page(setups_of({results}));
  EXPECT_LT(html.size(), 200'000U);
  EXPECT_THAT(html, HasSubstr("pruned: 10001"));
  EXPECT_THAT(html, HasSubstr("The other 9803 are in"));
}

} // namespace
} // namespace primtune::testing
