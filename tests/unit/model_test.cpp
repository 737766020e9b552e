#include "model/workload_names.hpp"
#include "operations/common/inputs.hpp"
#include "support/sandbox.hpp"
#include "unit/error_of.hpp"

#include <set>

namespace primtune::testing {
namespace {

using Numbers = std::vector<int>;

Space space_of(const std::string& name) {
  const Workload workload = parse_workload(name);
  return workload.library().space(workload);
}

Policy scan_policy(int threads, int items, const std::string& transfer = "warp_transpose") {
  return space_of("scan.i32.sum")
      .parse(fmt::format("threads={0} items={1} load={2} modifier=default scan=warp_scans delay=fixed delay_ns=348 "
                         "l2_ns=450 store={2}",
                         threads, items, transfer));
}

Numbers narrowed(const std::string& axis, const std::string& values) {
  Space space = space_of("scan.i32.sum");
  space.narrow(axis, values);
  return space.axes.at(space.index_of(axis)).values;
}

std::string pruning_reason(const std::string& name, const Policy& policy) {
  const Workload workload = parse_workload(name);
  return workload.library().prune(workload, policy, 128 * 24, 300).value_or("");
}

std::string weights_of(const std::vector<Cell>& cells) {
  Strings parts;
  for (const Cell& cell : cells) {
    if (cell.weight > 0) {
      parts.push_back(fmt::format("{}:{}", cell.name(), cell.weight));
    }
  }
  return join(parts, " ");
}

TEST(Architecture, EverySpellingGivesTheSame) {
  for (const char* spelling : {"sm_90", "sm90", "SM_90", "90", "9.0", "sm_90a"}) {
    EXPECT_EQ(parse_arch(spelling).name(), "sm_90") << spelling;
  }
  EXPECT_EQ(parse_arch("12.0").macro_value(), 1200);
}

TEST(Architecture, UnknownOneNamesTheNearest) {
  EXPECT_THAT(error_of([] { parse_typed_arch("sm_91"); }), HasSubstr("'sm_91'; did you mean sm_90?"));
  EXPECT_THAT(error_of([] { parse_typed_arch("6.1"); }), HasSubstr("sm_61 is too old"));
  EXPECT_THAT(error_of([] { parse_arch("sn_80"); }), HasSubstr("did you mean sm_80?"));
  for (const char* spelling :
       {"", "sm_", "-90", "9.0.0", "sm_9", "sm_900", "gfx9999", "gfxabc", "99999999999999999999999"}) {
    EXPECT_THAT(error_of([&] { parse_arch(spelling); }), HasSubstr("unknown architecture")) << spelling;
  }
}

TEST(Workloads, StandardSuiteHasFortyDistinctNamesThatParse) {
  std::set<std::string> names;
  for (const Workload& workload : standard_workloads()) {
    names.insert(workload.name());
    EXPECT_EQ(parse_workload(workload.name()).operation, workload.operation) << workload.name();
  }
  EXPECT_EQ(names.size(), 40U);
  EXPECT_EQ(select_workloads({"scan.*"}).size(), 13U);
  EXPECT_EQ(select_workloads({"rle.*"}).size(), 10U);
  EXPECT_EQ(select_workloads({"ntr.*"}).size(), 7U);
  EXPECT_EQ(select_workloads({"rbk.*"}).size(), 10U);
}

TEST(Workloads, WellFormedNameOutsideTheSuiteIsSelected) {
  const std::vector<Workload> selected = select_workloads({"rbk.u8.f16.min"});
  ASSERT_EQ(selected.size(), 1U);
  EXPECT_EQ(selected[0].arguments, (Strings{"u8", "f16", "min"}));
}

TEST(Workloads, OverlappingPatternsSelectEachOnce) {
  EXPECT_EQ(select_workloads({"scan.i32.sum", "scan.i32.*"}).size(), 2U);
}

TEST(Workloads, UnknownNameGivesTheNearest) {
  EXPECT_THAT(error_of([] { parse_workload("scna.i32.sum"); }), HasSubstr("did you mean scan.i32.sum?"));
  EXPECT_THAT(error_of([] { parse_workload("scan.i33.sum"); }), HasSubstr("did you mean scan.i32.sum?"));
  EXPECT_THAT(error_of([] { parse_workload("scan.i32"); }), HasSubstr("unknown workload"));
  EXPECT_THAT(error_of([] { select_workloads({"sort.*"}); }), HasSubstr("no workload matches"));
}

TEST(Spaces, NarrowingTakesRangesStepsAndLists) {
  EXPECT_EQ(narrowed("items", "7..9"), (Numbers{7, 8, 9}));
  EXPECT_EQ(narrowed("threads", "100..200"), (Numbers{128, 160, 192}));
  EXPECT_EQ(narrowed("l2_ns", "1..7:3"), (Numbers{1, 4, 7}));
  EXPECT_EQ(narrowed("items", "9,3,3..4"), (Numbers{3, 4, 9}));
  EXPECT_EQ(narrowed("delay", "backon,none"), (Numbers{0, 7}));
}

TEST(Spaces, NarrowingRefusesWhatNoKernelCouldTake) {
  EXPECT_THAT(error_of([] { narrowed("threads", "100"); }), HasSubstr("a multiple of 32"));
  EXPECT_THAT(error_of([] { narrowed("threads", "33..40"); }), HasSubstr("holds none"));
  EXPECT_THAT(error_of([] { narrowed("items", "0..4"); }), HasSubstr("out of range"));
  EXPECT_THAT(error_of([] { narrowed("items", "9..7"); }), HasSubstr("not a range"));
  EXPECT_THAT(error_of([] { narrowed("items", "1..9:0"); }), HasSubstr("not a range"));
  EXPECT_THAT(error_of([] { narrowed("load", "drect"); }), HasSubstr("did you mean direct?"));
}

TEST(Spaces, NoDelayCollapsesTheDelayLength) {
  Space space = space_of("scan.i32.sum");
  space.narrow("delay", "none");
  EXPECT_EQ(space.axes.at(space.index_of("delay_ns")).values, Numbers{0});
}

TEST(Spaces, ClampMovesToTheNearestSearchedValue) {
  Space space = space_of("scan.i32.sum");
  space.narrow("threads", "256,512");
  space.narrow("items", "7..9");
  EXPECT_EQ(space.clamp(scan_policy(128, 24)), scan_policy(256, 9));
  EXPECT_EQ(space.clamp(scan_policy(512, 8)), scan_policy(512, 8));
}

TEST(Spaces, EnumerationVisitsEachDistinctPolicyOnceAndStopsWhenTold) {
  Space space = space_of("scan.i32.sum");
  space.narrow("delay", "none,fixed");
  space.narrow("delay_ns", "100,200,300");
  const auto is_delay = [](const Axis& axis) { return axis.name.starts_with("delay"); };
  Strings seen;
  space.enumerate(scan_policy(128, 7), is_delay, [&](const Policy& policy) {
    seen.push_back(fmt::format("{} {} {}", policy[1], policy[5], policy[6]));
    return true;
  });
  EXPECT_EQ(seen, (Strings{"7 0 0", "7 1 100", "7 1 200", "7 1 300"}));

  int visits = 0;
  space.enumerate(scan_policy(128, 7), is_delay, [&](const Policy& /*policy*/) { return ++visits < 2; });
  EXPECT_EQ(visits, 2);
}

TEST(Cells, AreWeightedOneToFourBySize) {
  EXPECT_EQ(weights_of(InputKind{}.cells(Effort::confirm, full_size)), "2^16:1 2^20:2 2^24:3 2^28:4");
}

TEST(Cells, KeyedOnesHaveThreeRunLengthsAtEachSize) {
  EXPECT_EQ(weights_of(runs_of_keys().cells(Effort::confirm, full_size)),
            "2^16/2:1 2^16/16:1 2^16/256:1 2^20/2:2 2^20/16:2 2^20/256:2 "
            "2^24/2:3 2^24/16:3 2^24/256:3 2^28/2:4 2^28/16:4 2^28/256:4");
}

TEST(Cells, TheLargestThatFitsTakesTheWeightOfThoseThatDoNot) {
  EXPECT_EQ(weights_of(InputKind{}.cells(Effort::confirm, 1U << 27U)), "2^16:1 2^20:2 2^24:3 2^27:4");
  EXPECT_EQ(weights_of(InputKind{}.cells(Effort::confirm, 1U << 23U)), "2^16:1 2^20:2 2^23:7");
}

TEST(Cells, SizeFollowsFreeMemory) {
  const Layout layout = parse_workload("scan.i32.sum").layout();
  EXPECT_EQ(InputKind{}.largest_size(std::uint64_t{80} << 30U, layout), full_size);
  EXPECT_EQ(InputKind{}.largest_size(1U << 30U, layout), 1U << 26U);
  EXPECT_EQ(runs_of_keys().largest_size(1U << 30U, layout), 1U << 25U);
  EXPECT_EQ(InputKind{}.largest_size(1U << 20U, layout), 0U);
}

TEST(Pruning, TileOverFortyEightKibibytesGoesOnlyIfItPassesThroughSharedMemory) {
  EXPECT_EQ(pruning_reason("scan.i32.sum", scan_policy(1024, 11)), "");
  EXPECT_THAT(pruning_reason("scan.i32.sum", scan_policy(1024, 13)), HasSubstr("shared memory"));
  EXPECT_EQ(pruning_reason("scan.i32.sum", scan_policy(1024, 13, "direct")), "");
}

TEST(Pruning, NonTrivialRunsWithLongLengthsMustTimeSlice) {
  const auto is_pruned = [](const std::string& name, int time_slicing) {
    const Workload workload = parse_workload(name);
    const Policy policy{128, 11, 0, 0, 2, 0, 0, 450, time_slicing};
    return workload.library().prune(workload, policy, 128 * 11, 300).has_value();
  };
  EXPECT_TRUE(is_pruned("ntr.i32.i64", 0));
  EXPECT_FALSE(is_pruned("ntr.i32.i64", 1));
  EXPECT_FALSE(is_pruned("ntr.i64.i32", 0));
}

TEST(Pruning, OnlyFloatingPointSumsMayNotHaveASmallerTileThanStock) {
  EXPECT_THAT(pruning_reason("scan.f32.sum", scan_policy(128, 23)), HasSubstr("less repeatable"));
  EXPECT_THAT(pruning_reason("scan.f32.std_plus", scan_policy(128, 23)), HasSubstr("less repeatable"));
  EXPECT_EQ(pruning_reason("scan.f32.sum", scan_policy(256, 12)), "");
  EXPECT_EQ(pruning_reason("scan.f32.max", scan_policy(128, 23)), "");
  EXPECT_EQ(pruning_reason("scan.i32.sum", scan_policy(128, 23)), "");
}

} // namespace
} // namespace primtune::testing
