// The rows that are confirmed on several calls: those of classes, and those that Thrust takes too.
#include "codegen/manifest.hpp"
#include "end_to_end/tuning.hpp"
#include "model/panel.hpp"
#include "model/workload_names.hpp"
#include "support/one_variant.hpp"

#include <ranges>

namespace primtune::testing {
namespace {

class ClassRows : public Tuning {
protected:
  static Strings search(const std::string& workload = "native_rbk.any32.any64.any") {
    return {"--only", workload, "--jobs", "2"};
  }

  // By form.
  [[nodiscard]] std::map<std::string, Row> generated(const std::string& directory = "generated") const {
    std::map<std::string, Row> all;
    for (const Choice& choice : read_manifest(path(directory)).choices | std::views::values) {
      if (!choice.row.empty()) {
        all[choice.call.form.name] = choice.row;
      }
    }
    return all;
  }
};

TEST_F(ClassRows, OneIsConfirmedOnEveryStandInAndGenerated) {
  ASSERT_TRUE(exits(fake(search()), 0));
  ASSERT_EQ(decisions().size(), 1U);
  const Samples samples = decisions()[0].record.comparison;
  std::set<std::string> weighted;
  std::set<std::string> watched;
  for (const CellSamples& each : samples) {
    (each.cell.weight > 0 ? weighted : watched).insert(each.cell.condition);
  }
  EXPECT_THAT(weighted, ::testing::IsSupersetOf({"array", "difference", "gather", "loop", "maths", "struct"}));
  EXPECT_THAT(watched, ::testing::IsSupersetOf({"thrust", "unaligned", "warm"}));
  EXPECT_EQ(samples.front().cell.items, two_to(8));
  EXPECT_EQ(samples.back().cell.items, two_to(26));
  EXPECT_THAT(read_file(path("generated/primtune/tuning_native.cuh")), HasSubstr("<any32, any64, any, any>"));

  ASSERT_TRUE(exits(fake(search(), R"({"log": "log"})"), 0));
  EXPECT_THAT(jobs(), ::testing::IsEmpty());
}

TEST_F(ClassRows, OneHasTwoSizeClassesWhereAnExactRowHasThree) {
  ASSERT_TRUE(exits(fake(search("native_rle.i8.i32")), 0));
  ASSERT_TRUE(exits(fake(search("native_rle.any8.any32")), 0));
  EXPECT_EQ(generated().at("offset32").classes.size(), 3U);
  EXPECT_EQ(generated().at("any").classes.size(), 2U);
}

TEST_F(ClassRows, OneIsExportedShownAndReported) {
  ASSERT_TRUE(exits(fake(search()), 0));
  for (const std::string kind : {"compact", "summaries"}) {
    ASSERT_TRUE(exits(primtune({"export", "--" + kind, "-o", kind + ".json"}), 0));
    ASSERT_TRUE(exits(primtune({"generate", "--results", kind + ".json", "--out", kind}), 0));
    EXPECT_EQ(generated(kind).at("any"), generated().at("any")) << kind;
  }
  EXPECT_THAT(primtune({"show"}).out, ::testing::ContainsRegex("rbk.any32.any64.any +any +[12]\\.[0-9]+x"));
  EXPECT_THAT(primtune({"show", "native_rbk.any32.any64.any"}).out, HasSubstr("+gather"));
  ASSERT_TRUE(exits(primtune({"report", "-o", "page.html"}), 0));
  EXPECT_THAT(read_file(path("page.html")), HasSubstr("rbk.any32.any64.any"));
  EXPECT_THAT(read_file(path("page.html")), HasSubstr(", gather"));

  ASSERT_TRUE(exits(fake({"--confirm-only"}, R"({"card": "Other GPU"})"), 0));
  EXPECT_EQ(decisions().back().provenance.card, "Other GPU");
  EXPECT_EQ(generated().size(), 1U);
}

TEST_F(ClassRows, ThereIsNoneThatLosesOnOneStandIn) {
  // A search screens on the first, and meets the second only in a race.
  for (const std::string stand_in : {"loop", "gather"}) {
    fs::remove(path("primtune.db"));
    ASSERT_TRUE(exits(fake(search("native_scan.any32.any"), R"({"slow_cells": "+)" + stand_in + R"("})"), 0));
    EXPECT_FALSE(decisions().at(0).record.is_row) << stand_in;
  }
}

TEST_F(ClassRows, NarrowItemsTakeAMiddlingTileWhereTheLargeOnesLoseOnAGather) {
  ASSERT_TRUE(exits(fake(search("native_select.any8"), R"({"slow_cells": "+gather", "slow_above_tile": 13000})"), 0));
  EXPECT_EQ(generated().at("any").classes.back().candidate.tile(), 12'288);
}

TEST_F(ClassRows, NarrowItemsTakeALargeTileFromWhereItFillsEnoughWaves) {
  const std::string few_waves = R"({"slow_cells": "+loop", "slow_above_tile": 5000, "slow_below": 20000000})";
  ASSERT_TRUE(exits(fake(search("native_select.any8"), few_waves), 0));
  const SizeClass last = generated().at("any").classes.back();
  EXPECT_EQ(last.from, two_to(25));
  EXPECT_GT(last.candidate.tile(), 5000);
}

TEST_F(ClassRows, WiderItemsRaceOnWhileTheLeadersLoseAQuarterOfTheWayUp) {
  const auto races = [&](const std::string& settings) {
    fs::remove(path("primtune.db"));
    EXPECT_TRUE(exits(fake(search("native_scan.any64.any"), settings), 0));
    return std::ranges::count(Store(path("primtune.db"), Store::Mode::existing).trials("native_scan.any64.any"),
                              Stage::race, [](const Sourced<Trial>& trial) { return trial.record.stage; });
  };
  // The loss ends either just before 2^24 items, or just after.
  EXPECT_LT(races(R"({"slow_cells": "+loop", "slow_above_tile": 3000, "slow_below": 16000000})"),
            races(R"({"slow_cells": "+loop", "slow_above_tile": 3000, "slow_below": 20000000})"));
}

TEST_F(ClassRows, OneKeepsTheLargestSizesOnACardWhereItLosesAQuarterOfTheWayUp) {
  const Strings scan = search("native_scan.any64.any");
  ASSERT_TRUE(exits(fake(scan), 0));
  const std::string other_card = R"({"card": "Other", "slow_cells": "+gather", "slow_below": 20000000})";
  ASSERT_TRUE(exits(fake(scan + Strings{"--confirm-only"}, other_card), 0));
  ASSERT_TRUE(exits(fake(scan + Strings{"--confirm-only"}), 0));
  const Row row = generated().at("any");
  EXPECT_TRUE(row.candidate_at(two_to(25) - 1).is_stock());
  EXPECT_FALSE(row.candidate_at(two_to(25)).is_stock());
}

TEST_F(ClassRows, OnlyAKernelThatMayGatherIsPaddedForTheCache) {
  Builder builder({{build_path("primtune"), "--compile-worker"}, {}, path("cache"), 1}, {90});
  const auto shared_bytes = [&](const std::string& name) {
    const Call call = panel_of(Call::first_of(parse_workload(name)), Effort::screen).front();
    const Build build =
        build_one_variant(builder, call, {call.workload.searched().front(), {256, 12, 1, 128, 800, 200}});
    EXPECT_TRUE(build.succeeded()) << build.log;
    return build.resources.shared_bytes;
  };
  // Five blocks fit in a multiprocessor up to this size, and would leave it the least cache.
  constexpr int fifth = (228 * 1024 / 5) - 1024;
  EXPECT_LT(shared_bytes("native_rbk.i32.i64.sum"), fifth);
  EXPECT_GT(shared_bytes("native_rbk.any32.any64.any"), fifth);
}

TEST_F(ClassRows, ALossToThrustsKernelOnSmallInputsLeavesOnlyThoseToStock) {
  ASSERT_TRUE(exits(fake(search(), R"({"slow_cells": "+thrust", "slow_below": 4194304})"), 0));
  const Row row = generated().at("any");
  EXPECT_TRUE(row.candidate_at(two_to(22) - 1).is_stock());
  EXPECT_FALSE(row.candidate_at(two_to(24)).is_stock());
}

TEST_F(ClassRows, ALossToThrustsKernelStopsOnlyTheRowThatThrustWouldTake) {
  ASSERT_TRUE(exits(fake(search("native_rbk.i32.i32.sum"), R"({"slow_cells": "+thrust"})"), 0));
  EXPECT_THAT(generated(), ::testing::ElementsAre(::testing::Key("offset32")));
  EXPECT_THAT(primtune({"show"}).out, HasSubstr("+thrust is"));
}

} // namespace
} // namespace primtune::testing
