// The size below which a row of the default build leaves a call to stock.
#include "model/row.hpp"
#include "model/workload_names.hpp"
#include "platforms/rocm/platform.hpp"
#include "search/crossovers.hpp"
#include "support/made_up.hpp"
#include "support/sandbox.hpp"
#include "unit/error_of.hpp"

namespace primtune::testing {
namespace {

// The speed-ups are at 1000, 2000 and so on items, where stock takes a millisecond.
std::uint64_t crossover_for(const std::vector<double>& speedups, std::uint64_t last = 100000) {
  Comparison comparison;
  for (const double speedup : speedups) {
    comparison.cells.push_back({{1000 * (comparison.cells.size() + 1), 0, 1}, 1e6, speedup});
  }
  return choose_crossover(comparison, {.last_crossover = last});
}

TEST(ARowsCrossover, LiesPastTheLastSizeThatIsTooSlow) {
  EXPECT_EQ(crossover_for({1.1, 1.1, 1.2}), 0);
  EXPECT_EQ(crossover_for({0.8, 1.1, 1.2}), 2000);
  EXPECT_EQ(crossover_for({1.5, 0.9, 1.1, 1.2}), 3000);
}

TEST(ARowsCrossover, WaitsUntilTheKindOfCellThatWasSlowIsSeenToRecover) {
  const auto chosen_with = [](const std::vector<CellComparison>& others) {
    Comparison comparison{others};
    for (const std::uint64_t items : {1000U, 1500U, 2000U, 3000U, 4000U}) {
      comparison.cells.push_back({{items, 16, 1}, 1e6, 1.2});
    }
    return choose_crossover(comparison, {.last_crossover = 100000});
  };
  EXPECT_EQ(chosen_with({{{1000, 1}, 1e6, 0.9}, {{3000, 1}, 1e6, 1.1}}), 3000);
  EXPECT_EQ(chosen_with({{{1000, 16, 0, 0, "", warm_cache}, 1e6, 0.9}}), 2000);
}

TEST(ARowsCrossover, LeavesOutALossWithinTheLimitUnlessAFarLargerGainLiesBelow) {
  EXPECT_EQ(crossover_for({0.99, 1.2}), 2000);
  EXPECT_EQ(crossover_for({1.02, 0.99, 1.2}), 3000);
  EXPECT_EQ(crossover_for({1.2, 0.99, 1.2}), 0);
}

TEST(ARowsCrossover, IsNoneWhereItWouldComeTooLateToBeChecked) {
  EXPECT_EQ(crossover_for({0.8, 0.8, 1.2}, 3000), 3000);
  EXPECT_EQ(crossover_for({0.8, 0.8, 1.2}, 2999), 0);
  EXPECT_EQ(crossover_for({1.2, 1.2, 0.8}), 0);
}

TEST(ARowsCrossover, MakesTheCellsBelowItCountAsStock) {
  const Row row{{{two_to(20), {&parse_workload("scan.i32.sum").library(), {}}}}};
  for (const CellComparison& cell : compare(with_stock_as_in(row, item_count(), made_up_samples(2))).cells) {
    EXPECT_NEAR(cell.speedup, cell.cell.items < two_to(20) ? 1 : 2, 1e-3) << cell.cell.name();
  }
}

TEST(ARowsCrossover, ComesBackFromItsText) {
  const Workload workload = parse_workload("rle.i8.i32");
  const std::string policy = MadeUpRow{"rle.i8.i32", "", "256 7 direct default raking none 0 450"}.policy();
  const Row row = parse_row(workload, policy + " from=1048576");
  EXPECT_EQ(row.crossover(), two_to(20));
  EXPECT_EQ(row.with_crossover(0), parse_row(workload, policy));
  EXPECT_EQ(format_row(workload, row), policy + " from=1048576");
  EXPECT_THAT(brief_row(workload, row), ::testing::StartsWith("from 2^20 256x7"));
  for (const std::string ending :
       {"from=0", "from=", "from=-5", "from=4294967297", "from=5};int x{", "from=5 from=6"}) {
    EXPECT_THAT(error_of([&] { parse_row(workload, fmt::format("{} {}", policy, ending)); }),
                Not(::testing::StartsWith("(")))
        << ending;
  }
}

TEST(ARowsCrossover, IsRefusedInARowForRocprim) {
  const Workload workload = parse_workload("scan.i32.sum", family_of(&rocm_platform(), 0));
  const Space space = workload.library().space(workload);
  const std::string policy = space.format(space.clamp(Policy(space.axes.size())));
  EXPECT_FALSE(workload.library().takes_a_crossover());
  EXPECT_EQ(parse_row(workload, policy).crossover(), 0);
  EXPECT_THAT(error_of([&] { parse_row(workload, policy + " from=4096"); }), HasSubstr("each axis"));
}

} // namespace
} // namespace primtune::testing
