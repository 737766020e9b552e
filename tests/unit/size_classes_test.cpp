#include "measure/gpu_access.hpp"
#include "model/row.hpp"
#include "model/workload_names.hpp"
#include "search/crossovers.hpp"
#include "support/jit_program.hpp"
#include "support/made_up.hpp"
#include "support/sandbox.hpp"
#include "unit/error_of.hpp"

#include <cmath>

namespace primtune::testing {
namespace {

using ::testing::ElementsAre;

Candidate native_with(const Workload& workload, Policy policy) {
  return {workload.searched().front(), std::move(policy)};
}

Candidate cub_with(const Workload& workload, Policy policy) { return {&workload.library(), std::move(policy)}; }

// Why it cannot follow stock in a row, where stock's tile is 128 x 24.
std::string pruning_behind_stock(const Workload& workload, const Candidate& candidate, int library_series = 300) {
  return why_pruned(workload, {{{}, {1000, candidate}}}, 128 * 24, library_series).value_or("");
}

constexpr std::string_view small_kernel = "threads=64 items=16 steps=1 entry_bytes=32 first_pause_ns=0 pause_ns=50";

TEST(SizeClasses, ComeBackFromTheirText) {
  const Workload workload = parse_workload("native_rle.i8.i32");
  const std::string text = made_up_classes("rle.i8.i32", "offset32", 1000, false).values;
  EXPECT_THAT(text, HasSubstr("; from=1000 stock; from=2000 cub threads=96 items=3"));
  EXPECT_EQ(format_row(workload, parse_row(workload, text)), text);
  EXPECT_EQ(parse_row(workload, text).classes.size(), 3);
  EXPECT_EQ(format_row(workload, parse_row(workload, fmt::format("native {}", small_kernel))), small_kernel);
}

TEST(SizeClasses, AreRefusedUnlessWellFormed) {
  const Workload workload = parse_workload("native_rle.i8.i32");
  const std::string native = fmt::format("native {}", small_kernel);
  const std::vector<std::pair<std::string, std::string>> cases{
      {" ", "is not stock"},
      {"stock; stock", "and not with from=N"},
      {"stock; from=0 " + native, "and not with from=N"},
      {"stock; from=4294967297 " + native, "and not with from=N"},
      {"stock; from=5", "is not stock"},
      {"from=5 stock", "is not stock"},
      {"stock threads=64", "is not stock"},
      {"stock; from=9 " + native + "; from=9 stock", "ascending"},
      {"stock; from=1 stock; from=2 stock; from=3 stock; from=4 stock; from=5 stock; from=6 stock; from=7 stock",
       "up to 7"},
      {fmt::format("cub {}", small_kernel), "does not give each axis"},
      {"native " + native, "does not give each axis"},
      {"native threads=64 items=24 steps=1 entry_bytes=32 first_pause_ns=0 pause_ns=50", "a multiple of 16"},
      {native + "};int x{", "pause_ns=50}"}};
  for (const auto& each : cases) {
    EXPECT_THAT(error_of([&] { parse_row(workload, each.first); }), HasSubstr(each.second)) << each.first;
  }
  EXPECT_THAT(error_of([] { parse_row(parse_workload("rle.i8.i32"), "stock"); }), HasSubstr("each axis"));
}

TEST(SizeClasses, EachIsHeldToTheRulesOfPruning) {
  const Workload workload = parse_workload("native_scan.f32.sum");
  const auto reason = [&](const Candidate& candidate) { return pruning_behind_stock(workload, candidate); };
  // A native kernel repeats its sums with any tile.
  EXPECT_EQ(reason(native_with(workload, {32, 8, 1, 32, 0, 50})), "");
  EXPECT_THAT(reason(native_with(workload, {512, 24, 1, 32, 0, 50})), HasSubstr("shared memory"));
  EXPECT_THAT(reason(cub_with(workload, {128, 20, 4, 0, 2, 0, 0, 450, 4})), HasSubstr("repeatable"));
}

TEST(SizeClasses, OnlyOneWithCubsKernelHasCubsKnownFaults) {
  const Workload workload = parse_workload("native_scan.i32.sum");
  const Candidate vectorised = cub_with(workload, {128, 24, 2, 0, 2, 0, 0, 450, 4});
  EXPECT_NE(pruning_behind_stock(workload, vectorised, 208), "");
  EXPECT_EQ(pruning_behind_stock(workload, vectorised, 300), "");
  EXPECT_EQ(pruning_behind_stock(workload, native_with(workload, {128, 24, 2, 32, 0, 50}), 208), "");
}

TEST(SizeClasses, AreWatchedAtTheirEndsAndAtTheirOwnWaveEdges) {
  Job job{.operation = parse_workload("scan.i32.sum").operation,
          .challenger = {.tile = 100, .classes = {{0, 100}, {3000, 0}, {50000, 10000}}},
          .cells = {{100, 0, 1}, {200000, 0, 1}}};
  watch_wave_edges(job, {.multiprocessors = 4});
  std::vector<std::uint64_t> sizes;
  std::ranges::transform(job.cells, std::back_inserter(sizes), &Cell::items);
  EXPECT_THAT(sizes, ElementsAre(100, 900, 1300, 1700, 2100, 2500, 2900, 2999, 49999, 90000, 130000, 170000, 200000));
}

TEST(WaveEdges, IncludeStocksFullWavesInEveryShapeWhereTheLayoutAsks) {
  for (const auto& [name, shapes] : {std::pair{"ubk.i32.i32", 3}, {"rbk.i32.i32.sum", 0}}) {
    const Workload workload = parse_workload(name);
    Job job{.operation = workload.operation,
            .layout = workload.layout(),
            .baseline = {.tile = 7168},
            .challenger = {.tile = 6144},
            .cells = workload.cells(Effort::confirm, full_size)};
    watch_wave_edges(job, {.multiprocessors = 132});
    EXPECT_EQ(std::ranges::count(job.cells, 2U * 132 * 7168, &Cell::items), shapes) << name;
    EXPECT_TRUE(std::ranges::is_sorted(job.cells, {}, &Cell::items));
  }
}

TEST(NativeLaunches, AreOneForFewTilesAndTwoForMore) {
  const Workload workload = parse_workload("native_rle.i8.i32");
  const Layout layout = workload.layout();
  const Program program = jit_program(native_with(workload, {64, 16, 1, 32, 0, 50}));
  const auto starts = [&](std::uint64_t tiles, int arch) {
    std::vector<Start> found;
    const LaunchPlan plan =
        program.implementation->plan(program, {.layout = layout, .items = 1024 * tiles, .arch = {arch}});
    std::ranges::transform(plan.steps, std::back_inserter(found), &Step::start);
    return found;
  };
  EXPECT_THAT(starts(0, 90), ElementsAre(Start::after_the_last));
  EXPECT_THAT(starts(8, 90), ElementsAre(Start::as_one_cluster));
  EXPECT_THAT(starts(9, 90), ElementsAre(Start::after_the_last, Start::beside_the_last));
  EXPECT_THAT(starts(8, 80), ElementsAre(Start::after_the_last, Start::after_the_last));
}

// At 1000, 2000 and so on items, where stock takes a millisecond. Its policy is just its number.
TimedCandidate timed(int number, const std::vector<double>& speedups) {
  TimedCandidate kernel{native_with(parse_workload("native_rle.i8.i32"), {number}), {}};
  for (const double speedup : speedups) {
    kernel.comparison.cells.push_back({{1000 * (kernel.comparison.cells.size() + 1), 0, 1}, 1e6, speedup});
  }
  return kernel;
}

// "1 from 0, stock from 2000"
std::string text_of(const std::vector<SizeClass>& classes) {
  Strings parts;
  for (const auto& [from, each] : classes) {
    parts.push_back(fmt::format("{} from {}", each.is_stock() ? "stock" : std::to_string(each.policy[0]), from));
  }
  return join(parts, ", ");
}

std::string chosen(const std::vector<TimedCandidate>& kernels, const ClassRules& rules = {.last_crossover = 100000}) {
  return text_of(choose_classes(kernels, rules).classes);
}

TEST(Crossovers, DoNotCountStockAmongTheKernels) {
  const ClassRules two{.last_crossover = 100000, .most_kernels = 2};
  EXPECT_EQ(chosen({timed(1, {1.4, 1.3, 0.9, 0.9, 0.9}), timed(2, {0.5, 0.5, 0.5, 1.2, 1.2})}, two),
            "1 from 0, stock from 2000, 2 from 4000");
  EXPECT_EQ(chosen({timed(1, {1.4, 1, 1}), timed(2, {1, 1.1, 1}), timed(3, {1, 1.05, 1.4})}, two),
            "1 from 0, 3 from 2000");
}

// What is left of a row whose confirmation gave that comparison, without any noise.
std::string mended(const Row& row, const Comparison& comparison, const ClassRules& rules = {.last_crossover = 100000}) {
  constexpr std::size_t rounds = 6;
  constexpr std::int64_t stock_ns = 1'000'000;
  Samples samples;
  for (const CellComparison& cell : comparison.cells) {
    samples.push_back({.cell = cell.cell,
                       .baseline = std::vector(rounds, stock_ns),
                       .challenger = std::vector<std::int64_t>(rounds, std::llround(stock_ns / cell.speedup))});
  }
  return text_of(with_stock_where_slow(row, samples, rules).classes);
}

TEST(Crossovers, OfAConfirmedRowGiveStockOnlyTheRangeInWhichItLost) {
  const Row row{{{0, timed(1, {}).candidate}, {2000, timed(2, {}).candidate}}};
  EXPECT_EQ(mended(row, timed(0, {1.3, 1.3, 1.3, 0.9, 1.3, 1.3}).comparison),
            "1 from 0, 2 from 2000, stock from 3000, 2 from 5000");
  EXPECT_EQ(mended(row, timed(0, {0.9, 0.9, 1.3, 1.3}).comparison), "stock from 0, 2 from 3000");
  EXPECT_EQ(mended(row, timed(0, {0.9, 0.9, 0.9, 0.9}).comparison), "1 from 0, 2 from 2000");

  const Row four{
      {{0, timed(1, {}).candidate}, {2000, {}}, {4000, timed(2, {}).candidate}, {9000, timed(3, {}).candidate}}};
  EXPECT_EQ(mended(four, timed(0, {2, 1, 1, 2, 2, 0.9, 2, 2, 2, 2}).comparison),
            "1 from 0, stock from 2000, 2 from 4000, stock from 5000, 2 from 7000, 3 from 9000");

  // A warm cache is timed at few sizes, and nothing is known of it between them.
  Comparison comparison = timed(0, {1.3, 1.3, 1.3, 1.3, 1.3, 1.3, 1.3}).comparison;
  for (const auto& [items, speedup] : {std::pair{1000U, 0.9}, std::pair{5000U, 1.3}}) {
    comparison.cells.push_back({{items, 0, 0}, 1e6, speedup});
    comparison.cells.back().cell.condition = "warm";
  }
  EXPECT_EQ(mended(row, comparison), "stock from 0, 2 from 5000");
}

TEST(Crossovers, OfAConfirmedRowDoNotMoveForNoiseAtSizesThatRunStock) {
  const Row row{{{0, timed(1, {}).candidate}, {3000, {}}, {6000, timed(2, {}).candidate}}};
  const Comparison comparison = timed(0, {1.3, 1.3, 0.9, 1, 1, 0.9, 0.9}).comparison;
  EXPECT_EQ(mended(row, comparison), "1 from 0, stock from 3000");
}

TEST(Crossovers, LieWhereTheKernelsCross) {
  const std::vector kernels{timed(1, {1.4, 1.3, 1.1, 1, 1}), timed(2, {0.5, 1, 1.2, 1.5, 2})};
  EXPECT_EQ(chosen(kernels), "1 from 0, 2 from 3000");
  EXPECT_NEAR(choose_classes(kernels, {.last_crossover = 100000}).score, std::pow(1.4 * 1.3 * 1.2 * 1.5 * 2, 0.2),
              1e-9);
  EXPECT_EQ(chosen(kernels, {.last_crossover = 2000}), "1 from 0, 2 from 2000");
}

TEST(Crossovers, GiveStockTheSizesAtWhichAllElseIsSlow) {
  // Nothing is known of the sizes between 2000 and 3000, so the kernel must end at 2000.
  EXPECT_EQ(chosen({timed(1, {1.4, 1.3, 0.9, 1.2, 1.2})}), "1 from 0, stock from 2000, 1 from 4000");
  EXPECT_EQ(chosen({timed(1, {0.9, 0.9})}), "stock from 0");
  EXPECT_EQ(chosen({}), "stock from 0");
}

TEST(Crossovers, HeedACellThatOnlyOneKernelHas) {
  TimedCandidate edgy = timed(1, {1.5, 1.5, 1.5});
  edgy.comparison.cells.insert(edgy.comparison.cells.begin() + 1, {{1500}, 1e6, 0.9});
  EXPECT_EQ(chosen({edgy, timed(2, {1.1, 1.1, 1.1})}), "2 from 0, 1 from 2000");
}

TEST(Crossovers, MakeNoMoreThanThreeClassesWithKernelsAndNoneForNextToNothing) {
  EXPECT_EQ(
      chosen({timed(1, {2, 1, 1, 1}), timed(2, {1, 1.1, 1, 1}), timed(3, {1, 1.05, 2, 1}), timed(4, {1, 1, 1, 2})}),
      "1 from 0, 3 from 2000, 4 from 4000");
  EXPECT_EQ(chosen({timed(1, {1.2, 1.2}), timed(2, {1.1, 1.201})}), "1 from 0");
}

TEST(Crossovers, MakeAFourthClassOnlyForStock) {
  EXPECT_EQ(chosen({timed(1, {2, 1, 0.5, 0.5, 0.5, 0.5}), timed(2, {0.5, 0.5, 0.5, 2, 1, 1}),
                    timed(3, {0.5, 0.5, 0.5, 0.5, 2, 2})}),
            "1 from 0, stock from 2000, 2 from 4000, 3 from 5000");
}

ClassRules by_runs() {
  return {.last_crossover = 100000,
          .by = {"runs", [](const Cell& cell) { return cell.items / static_cast<std::uint64_t>(cell.max_run); },
                 [](std::uint64_t /*runs*/, Cell shape) { return shape; }}};
}

// Only the short runs lose, and only when there are 2000 of them.
TimedCandidate losing_in_one_shape() {
  TimedCandidate kernel = timed(1, {});
  for (const std::uint64_t count : {100U, 500U, 2000U, 8000U}) {
    kernel.comparison.cells.push_back({{2 * count, 2, 1}, 1e6, count == 2000 ? 0.9 : 1.5});
    kernel.comparison.cells.push_back({{16 * (count + (count / 2)), 16, 1}, 1e6, 1.5});
  }
  return kernel;
}

TEST(Crossovers, ByAnotherValueThanItemsKeepToWhereTheLosingShapeWasSeenToBeSafe) {
  EXPECT_EQ(chosen({losing_in_one_shape()}, by_runs()), "1 from 0, stock from 500, 1 from 8000");
}

TEST(Crossovers, OfAConfirmedRowDoNotSpreadALossToShapesThatHadNone) {
  const auto [kernel, comparison] = losing_in_one_shape();
  EXPECT_EQ(mended({{{0, kernel}}}, comparison, by_runs()), "1 from 0, stock from 500, 1 from 8000");
}

TEST(Crossovers, KeepClearOfTheLimitIfAsked) {
  const std::vector kernels{timed(1, {0.99, 1.3, 1.3})};
  EXPECT_EQ(chosen(kernels), "1 from 0");
  EXPECT_EQ(chosen(kernels, {.share_of_limit = 0, .last_crossover = 100000}), "stock from 0, 1 from 2000");
}

} // namespace
} // namespace primtune::testing
