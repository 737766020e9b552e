// The native segmented reduction's size classes, on the fakes.
#include "end_to_end/tuning.hpp"
#include "model/workload_names.hpp"

namespace primtune::testing {
namespace {

class NativeReductionTuning : public Tuning {
protected:
  static Strings search(const std::string& arguments) {
    return {"--only", "native_segreduce." + arguments, "--jobs", "2"};
  }

  [[nodiscard]] std::string classes() const { return read_file(path("generated/primtune/tuning_native.cuh")); }

  // Of the cells that count in the first decision.
  [[nodiscard]] std::set<std::string> weighted(std::string (*describe)(const Cell&)) const {
    std::set<std::string> found;
    const Samples samples = decisions().at(0).record.comparison;
    for (const CellSamples& each : samples) {
      if (each.cell.weight > 0) {
        found.insert(describe(each.cell));
      }
    }
    return found;
  }
};

TEST_F(NativeReductionTuning, GivesBothFormsARowThatWasTimedOnEightShapes) {
  ASSERT_TRUE(exits(fake(search("f32.argmax")), 0));
  EXPECT_EQ(occurrences(classes(), "struct sm90_tuning<f32, argmax, "), 2);
  EXPECT_THAT(classes(), HasSubstr("int helpers = "));
  EXPECT_THAT(weighted([](const Cell& cell) { return cell.shape(); }),
              ::testing::UnorderedElementsAre("about:2", "about:16", "about:128", "about:1024", "about:65536",
                                              "zipf1.5:65536", "sparse:256", "parts:8"));
  std::set<int> batches;
  int raced_without_batches = 0;
  for (const auto& trial : Store(path("primtune.db"), Store::Mode::existing).trials("native_segreduce.f32.argmax")) {
    const std::string& policy = trial.record.policy;
    raced_without_batches += trial.record.stage == Stage::race && occurrences(policy, "depth=0") != 0 ? 1 : 0;
    if (const std::size_t at = policy.find("blocks="); at != std::string::npos && trial.record.stage == Stage::sweep) {
      batches.insert(std::stoi(policy.substr(policy.find('=', at) + 1)));
    }
  }
  EXPECT_EQ(raced_without_batches, 3);
  EXPECT_GE(batches.size(), 4) << "the axes of the plan are swept";
  EXPECT_THAT(fake(search("f32.argmax")).err, HasSubstr("already tuned"));
}

TEST_F(NativeReductionTuning, AClassRowCountsEveryStandInAndComesThroughAnExport) {
  ASSERT_TRUE(exits(fake(search("any64.any")), 0));
  EXPECT_THAT(classes(), HasSubstr("struct sm90_tuning<any64, any, any>"));
  EXPECT_THAT(weighted([](const Cell& cell) { return cell.condition; }),
              ::testing::UnorderedElementsAre("array", "difference", "gather", "loop", "maths", "struct"));
  ASSERT_TRUE(exits(primtune({"export", "--summaries", "-o", "rows.json"}), 0));
  EXPECT_TRUE(exits(primtune({"generate", "--check", "--prune", "--results", "rows.json"}), 0));
}

TEST_F(NativeReductionTuning, LeavesToStockTheSegmentCountAtWhichItLoses) {
  ASSERT_TRUE(exits(fake(search("f32.sum"), R"({"slow_cells": "parts:8"})"), 0));
  const Row row = parse_row(parse_workload("native_segreduce.f32.sum"), decisions().at(0).record.policy);
  EXPECT_TRUE(row.candidate_at(8).is_stock());
  EXPECT_FALSE(row.candidate_at(two_to(20)).is_stock());
}

} // namespace
} // namespace primtune::testing
