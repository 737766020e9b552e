// Rows that choose by something other than the number of items.
#include "measure/gpu_access.hpp"
#include "measure/worker/check.hpp"
#include "model/inputs/segments.hpp"
#include "model/workload_names.hpp"
#include "support/made_up_implementations.hpp"
#include "support/sandbox.hpp"
#include "unit/error_of.hpp"

namespace primtune::testing {
namespace {

class RowsBySegments : public ::testing::Test {
protected:
  static Job job_for(const std::string& name, const std::string& row) {
    const Workload workload = parse_workload(name);
    return {.operation = workload.operation,
            .layout = workload.layout(),
            .challenger = library_program({}, 0, Call::first_of(workload), parse_row(workload, row)),
            .check_items = 100'001,
            .cells = workload.cells(Effort::confirm, two_to(20))};
  }

  static std::vector<std::uint64_t> segments_in(const std::vector<Cell>& cells) {
    std::vector<std::uint64_t> counts;
    std::ranges::transform(cells, std::back_inserter(counts), segment_count);
    return counts;
  }

private:
  MadeUpImplementations registered_;
};

TEST_F(RowsBySegments, ComeBackFromTheirText) {
  const Workload sort = parse_workload("grouped_segsort.f32.i64");
  for (const std::size_t by : {0U, 1U}) {
    const std::string text =
        fmt::format("stock; {0}=4096 grouped lanes=64 depth=2; {0}=70000 stock", by == 0 ? "from" : "from_segments");
    const Row row = parse_row(sort, text);
    EXPECT_EQ(row.by, by);
    EXPECT_EQ(row.classes.at(1), (SizeClass{4096, {sort.searched().front(), {64, 2}}}));
    EXPECT_EQ(format_row(sort, row), text);
  }
}

TEST_F(RowsBySegments, GoByOneValueThatTheirOperationHas) {
  const auto refusal = [](const std::string& name, const std::string& text) {
    return error_of([&] { parse_row(parse_workload(name), text); });
  };
  EXPECT_THAT(refusal("grouped_segsort.f32.i64", "stock; from_segments=5 grouped lanes=64 depth=2; from=9 stock"),
              HasSubstr("begins with 'from=9', and not with from_segments=N"));
  EXPECT_THAT(refusal("native_rle.i8.i32", "stock; from_segments=5 quick lanes=64 depth=2"),
              HasSubstr("and not with from=N"));
}

TEST_F(RowsBySegments, AreCheckedOnBothSidesOfACrossoverAndTimedJustBelowIt) {
  for (Job job : {job_for("grouped_segsort.f32.i64", "stock; from_segments=5000 grouped lanes=64 depth=2"),
                  job_for("grouped_segreduce.f32.sum", "stock; from=5000 grouped lanes=64 depth=2")}) {
    EXPECT_THAT(segments_in(checked_inputs(job, Thoroughness::full)), ::testing::IsSupersetOf({4999U, 5001U}));
    watch_wave_edges(job, {.multiprocessors = 4});
    EXPECT_THAT(segments_in(job.cells), ::testing::Contains(4999U));
  }
}

} // namespace
} // namespace primtune::testing
