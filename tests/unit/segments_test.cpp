#include "model/inputs/segments.hpp"
#include "model/workload_names.hpp"
#include "operations/segmented_reduce/operation.hpp"
#include "operations/segmented_sort/operation.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>
#include <set>

namespace primtune::testing {
namespace {

// Without the last, which is cut short.
std::vector<std::uint64_t> segment_lengths(int number, const std::string& shape) {
  std::vector<std::uint64_t> lengths = segment_offsets({.items = 4'000'000, .max_run = number, .runs = shape});
  std::adjacent_difference(lengths.begin(), lengths.end(), lengths.begin());
  return {lengths.begin() + 1, lengths.end() - 1};
}

double share_of(const std::vector<std::uint64_t>& lengths, std::uint64_t length) {
  return static_cast<double>(std::ranges::count(lengths, length)) / static_cast<double>(lengths.size());
}

TEST(SegmentOffsets, TheyHoldEveryItemOnceInEachUsualCell) {
  const std::vector<Cell> cells = segmented_reduce_operation().inputs.cells(Effort::confirm, 1U << 20U);
  ASSERT_EQ(cells.size(), 40);
  for (const Cell& cell : cells) {
    const std::vector<std::uint64_t> offsets = segment_offsets(cell);
    EXPECT_EQ(offsets.front(), 0) << cell.name();
    EXPECT_EQ(offsets.back(), cell.items) << cell.name();
    EXPECT_TRUE(std::ranges::is_sorted(offsets)) << cell.name();
  }
  EXPECT_THAT(segment_offsets({77}), ::testing::ElementsAre(0, 77));
  EXPECT_THAT(segment_offsets({0, 16}), ::testing::ElementsAre(0, 0));
}

TEST(SegmentOffsets, LengthsFollowTheirShapes) {
  const std::vector<std::uint64_t> about = segment_lengths(16, segments_of_about);
  EXPECT_EQ(std::ranges::min(about), 8);
  EXPECT_EQ(std::ranges::max(about), 24);
  EXPECT_NEAR(share_of(segment_lengths(16, sparse_segments), 0), 0.75, 0.005);
  EXPECT_EQ(share_of(segment_lengths(1, segments_of_about), 1), 1);
  EXPECT_EQ(share_of(segment_lengths(5000, "constant"), 5000), 1);
  EXPECT_NEAR(share_of(segment_lengths(5, ""), 4), 0.2, 0.005);
  EXPECT_NEAR(share_of(segment_lengths(4, "geometric"), 2), 0.25 * 0.75, 0.005);
  const std::vector<std::uint64_t> skewed = segment_lengths(100, "zipf2");
  EXPECT_NEAR(share_of(skewed, 1) / share_of(skewed, 2), 4, 0.1);
  EXPECT_EQ(std::ranges::max(skewed), 100);
}

// Stored results name a cell, and are only comparable while the name means the same segments.
TEST(SegmentOffsets, ACellsNameAlwaysMeansTheSameOnes) {
  EXPECT_THAT(segment_offsets({.items = 60, .max_run = 16, .runs = segments_of_about}),
              ::testing::ElementsAre(0, 15, 37, 52, 60));
}

TEST(SegmentOffsets, PartsAreAsManyAsAskedForAtAnySize) {
  for (const std::uint64_t items : {3U, 256U, 1U << 26U}) {
    const std::vector<std::uint64_t> offsets = segment_offsets({.items = items, .max_run = 8, .runs = segments_in_all});
    ASSERT_EQ(offsets.size(), 9);
    EXPECT_EQ(offsets.back(), items);
    EXPECT_TRUE(std::ranges::is_sorted(offsets));
  }
  const std::vector<std::uint64_t> lengths = segment_lengths(40, segments_in_all);
  EXPECT_GE(std::ranges::min(lengths), 75'000);
  EXPECT_LE(std::ranges::max(lengths), 125'000);
}

TEST(SegmentedCells, SizeClassesHaveEightShapesWhoseSlowestEndEarly) {
  const auto tops = [](Effort effort) {
    const std::vector<Cell> cells = sorted_inputs().cells_for_classes(effort, 1U << 24U);
    Strings names;
    int weight = 0;
    for (const Cell& cell : cells) {
      weight += cell.weight;
      names.insert(names.end(), tops_its_shape(cell, cells) ? 1 : 0, cell.name());
    }
    EXPECT_EQ(weight, 48);
    return names;
  };
  using ::testing::UnorderedElementsAre;
  EXPECT_THAT(tops(Effort::screen),
              UnorderedElementsAre("2^20/about:2", "2^20/about:16", "2^20/about:128", "2^20/zipf1.5:65536",
                                   "2^20/sparse:256", "2^24/about:1024", "2^24/about:65536", "2^24/parts:8"));
  EXPECT_THAT(tops(Effort::confirm),
              UnorderedElementsAre("2^20/about:2", "2^24/about:16", "2^24/about:128", "2^24/zipf1.5:65536",
                                   "2^24/sparse:256", "2^24/about:1024", "2^24/about:65536", "2^24/parts:8"));
}

TEST(SegmentedCells, AStoredShapeKeepsItsCondition) {
  for (const char* condition : {"", "gather", "by_size"}) {
    Cell read;
    read.set_stored_runs(Cell{.runs = "zipf1.5", .condition = condition}.stored_runs());
    EXPECT_EQ(read.runs, "zipf1.5");
    EXPECT_EQ(read.condition, condition);
  }
}

TEST(SegmentedCells, ASortStopsAtTwoToThe24UnlessAFileAsksForMore) {
  constexpr std::uint64_t free_bytes = std::uint64_t{80} << 30U;
  EXPECT_EQ(sorted_inputs().largest_size(free_bytes, parse_workload("segsort.i64.i64").layout()), 1U << 24U);
  EXPECT_EQ(segmented_reduce_operation().inputs.largest_size(free_bytes, parse_workload("segreduce.f64.sum").layout()),
            full_size);
  EXPECT_EQ(sorted_inputs().uncut_size({.sizes = {{.items = 50'000'000, .weight = 1}}}), 1U << 26U);
}

TEST(SegmentedCells, ScreeningReachesTheLargestSizeWithLongSegmentsOnly) {
  const auto largest = [](const CellPlan& plan) {
    Strings names;
    for (const Cell& cell : sorted_inputs().cells(Effort::screen, 1U << 24U, plan)) {
      if (cell.items == 1U << 24U) {
        names.push_back(cell.shape());
      }
    }
    return names;
  };
  EXPECT_THAT(largest({}), ::testing::ElementsAre("about:1024", "about:65536"));
  EXPECT_EQ(largest({.sizes = {{.items = 1U << 24U, .weight = 1}}}).size(), 5);
}

TEST(SegmentedCells, ASortIsConfirmedWhereLongSegmentsJustFillTheGpu) {
  const std::vector<Cell> cells = sorted_inputs().cells(Effort::confirm, 1U << 24U);
  EXPECT_EQ(std::ranges::count(cells, "2^23/about:65536", &Cell::name), 1);
  EXPECT_EQ(std::ranges::count(cells, "2^23/about:16", &Cell::name), 0);
  EXPECT_EQ(std::ranges::count(cells, 1U << 24U, &Cell::items), 5);
}

TEST(SegmentedCells, EveryEffortKeepsTheWholeWeightAndTheFiveShapes) {
  for (const auto& [kind, weight] : {std::pair{segmented_reduce_operation().inputs, 50}, {sorted_inputs(), 30}}) {
    for (const Effort effort : {Effort::screen, Effort::race, Effort::confirm}) {
      std::set<std::string> shapes;
      int total = 0;
      for (const Cell& cell : kind.cells(effort, kind.uncut_size())) {
        shapes.insert(cell.shape());
        total += cell.weight;
      }
      EXPECT_EQ(total, weight);
      EXPECT_THAT(shapes,
                  ::testing::ElementsAre("about:1024", "about:16", "about:65536", "sparse:256", "zipf1.5:65536"));
    }
  }
}

} // namespace
} // namespace primtune::testing
