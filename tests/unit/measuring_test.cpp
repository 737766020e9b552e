#include "measure/gpu_access.hpp"
#include "measure/worker/clock_watch.hpp"
#include "measure/worker/placement.hpp"
#include "search/comparison.hpp"
#include "support/made_up.hpp"
#include "support/sandbox.hpp"
#include "unit/error_of.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace primtune::testing {
namespace {

using Advice = ClockWatch::Advice;

CellSamples steady(int weight, std::int64_t baseline_ns, std::int64_t challenger_ns) {
  constexpr int rounds = 10;
  return {{1U << 16U, 0, weight, rounds},
          1,
          std::vector<std::int64_t>(rounds, baseline_ns),
          std::vector<std::int64_t>(rounds, challenger_ns)};
}

Samples with_noise(Samples samples, double deviation, std::mt19937_64& random) {
  std::normal_distribution<double> noise(0, deviation);
  for (CellSamples& cell : samples) {
    for (auto* side : {&cell.baseline, &cell.challenger}) {
      for (std::int64_t& time : *side) {
        time = std::llround(static_cast<double>(time) * std::exp(noise(random)));
      }
    }
  }
  return samples;
}

std::string objection_to(const Samples& samples, double limit = default_max_regression) {
  return objection(compare(samples), limit).value_or("");
}

std::string refutation_of(const Samples& samples) {
  return refutation(compare(samples), default_max_regression).value_or("");
}

// The objection to a clear winner that has one more cell.
std::string objection_with(const CellSamples& cell, double limit = default_max_regression) {
  return objection_to({steady(4, 2'000'000, 1'000'000), cell}, limit);
}

TEST(Score, IsTheWeightedGeometricMean) {
  const Comparison comparison = compare({steady(1, 16000, 1000), steady(3, 1000, 1000), steady(0, 1000, 4000)});
  EXPECT_NEAR(comparison.score, 2, 1e-9);
  EXPECT_NEAR(comparison.worst_cell().speedup, 0.25, 1e-9);
}

TEST(Score, DriftThatSlowsBothSidesCancels) {
  CellSamples cell = steady(1, 11000, 10000);
  for (std::size_t round = 0; round < cell.baseline.size(); ++round) {
    cell.baseline[round] *= static_cast<std::int64_t>(round + 1);
    cell.challenger[round] *= static_cast<std::int64_t>(round + 1);
  }
  EXPECT_NEAR(compare({cell}).low, 1.1, 1e-6);
  EXPECT_NEAR(compare({cell}).high, 1.1, 1e-6);
}

TEST(Replacing, ARowIsKeptForItsBestCellOnlyAgainstASmallGain) {
  const auto replaces = [](std::int64_t baseline_ns, std::int64_t watched_ns) {
    return replaces_a_row(compare({steady(4, baseline_ns, 1'000'000), steady(0, 100'000, watched_ns)}),
                          default_max_regression);
  };
  EXPECT_FALSE(replaces(1'004'000, 100'000));
  EXPECT_TRUE(replaces(1'010'000, 100'000));
  EXPECT_FALSE(replaces(1'040'000, 110'000));
  EXPECT_TRUE(replaces(1'060'000, 110'000));
}

TEST(Objection, LongCellMustStayWellUnderTheThreePercentThatItIsLaterHeldTo) {
  EXPECT_EQ(objection_with(steady(1, 100'000, 102'600)), "");
  EXPECT_THAT(objection_with(steady(1, 100'000, 102'800)), HasSubstr("2^16 is 2.8% (2.8 us) slower"));
  EXPECT_EQ(objection_with(steady(1, 100'000, 103'100), 0.05), "");
  for (const auto later_check : {regression, refutation}) {
    const auto on_losing = [&](std::int64_t ns) {
      return later_check(compare({steady(4, 2'000'000, 1'000'000), steady(1, 100'000, 100'000 + ns)}),
                         default_max_regression);
    };
    EXPECT_FALSE(on_losing(2900));
    EXPECT_TRUE(on_losing(3100));
  }
}

TEST(Objection, ShortCellMustStayWellUnderTheMicrosecondThatItIsLaterHeldTo) {
  const auto losing = [](std::int64_t ns) {
    return compare({steady(4, 2'000'000, 1'000'000), steady(1, 5000, 5000 + ns)});
  };
  EXPECT_FALSE(objection(losing(750), default_max_regression));
  EXPECT_TRUE(objection(losing(850), default_max_regression));
  EXPECT_LT(losing(750).slowdown(), default_max_regression);
  EXPECT_GT(losing(850).slowdown(), default_max_regression);
  for (const auto later_check : {regression, refutation}) {
    EXPECT_FALSE(later_check(losing(950), default_max_regression));
    EXPECT_TRUE(later_check(losing(1050), default_max_regression));
  }
}

TEST(Objection, ACellThatGainsOnAverageButVariesTooMuchIsGivenWithWhatItMayLose) {
  CellSamples cell = steady(0, 100'000, 70'000);
  std::fill_n(cell.challenger.begin(), 5, 140'000);
  ASSERT_GT(compare({steady(1, 1000, 1000), cell}).cells.back().speedup, 1);
  EXPECT_THAT(objection_with(cell), ::testing::ContainsRegex("2\\^16 may be [1-9][0-9.]*% .[1-9][0-9.]* us. slower"));
}

TEST(Objection, CellWithoutWeightIsStillWatched) {
  EXPECT_THAT(objection_with(steady(0, 100'000, 110'000)), HasSubstr("slower"));
}

TEST(Objection, OneLuckySampleMakesNoRow) {
  CellSamples cell = steady(1, 100'000, 100'000);
  cell.challenger[3] = 1000;
  EXPECT_NEAR(compare({cell}).score, 1, 1e-9);
  EXPECT_THAT(objection_to({cell}), HasSubstr("not above 1"));
}

TEST(Objection, PureNoiseSeldomPassesAndASmallGainNearlyAlwaysDoes) {
  constexpr int attempts = 3000;
  std::mt19937_64 random(1);
  const auto passes = [&](double speedup) {
    const Samples exact = made_up_samples(speedup);
    int count = 0;
    for (int i = 0; i < attempts; ++i) {
      count += objection_to(with_noise(exact, 0.01, random)).empty() ? 1 : 0;
    }
    return count;
  };
  // A workload may have 48 tries, and must pass by luck less than one time in twenty.
  EXPECT_LT(48 * passes(1), attempts * 5 / 100);
  EXPECT_GT(passes(1.02), attempts * 95 / 100);
}

TEST(Refutation, NeedsAClearLoss) {
  EXPECT_EQ(refutation_of(made_up_samples(1)), "");
  EXPECT_THAT(refutation_of(made_up_samples(0.99)), HasSubstr("slower than stock"));
  EXPECT_THAT(refutation_of({steady(4, 200'000, 100'000), steady(1, 100'000, 110'000)}), HasSubstr("2^16 is 10.0%"));
}

TEST(Refutation, DoubtStopsANewRowButLeavesAnOldOne) {
  CellSamples doubtful = steady(1, 100'000, 100'000);
  std::fill_n(doubtful.challenger.begin(), 5, 107'000);
  const Samples samples{steady(4, 200'000, 100'000), doubtful};
  EXPECT_THAT(objection_to(samples), HasSubstr("slower"));
  EXPECT_EQ(refutation_of(samples), "");
}

// Each cell's challenger is slower by its `max_run` in tenths of a percent.
class NoisyBench final : public Bench {
public:
  DeviceInfo describe() override { return {}; }
  Neighbours look_for_neighbours(const std::string& /*harness*/) override { return {}; }

  Measurement measure(const Job& job) override {
    Samples samples;
    for (const Cell& cell : job.cells) {
      const auto rounds = static_cast<std::size_t>(cell.rounds);
      samples.push_back({cell, 1, std::vector<std::int64_t>(rounds, 100'000),
                         std::vector<std::int64_t>(rounds, 100'000 + (100 * cell.max_run))});
    }
    return {Outcome::measured, {}, with_noise(samples, 0.015, random_)};
  }

private:
  std::mt19937_64 random_{1};
};

TEST(CloseCalls, GetTheSamplesThatSettleThem) {
  NoisyBench bench;
  const Cell winner{1U << 20U, -500, 1, 6};
  const auto passes = [&](int loss, int doublings) {
    Job job{.cells = std::vector(20, Cell{1U << 20U, 15, 0, 6})};
    job.cells.front() = winner;
    job.cells.back().max_run = loss;
    int count = 0;
    for (int i = 0; i < 100; ++i) {
      const Samples samples = measure_until_clear(bench, job, default_max_regression, {doublings}).samples;
      count += objection_to(samples).empty() ? 1 : 0;
      EXPECT_EQ(samples.front().cell, winner);
      EXPECT_EQ(std::ssize(samples.back().baseline), samples.back().cell.rounds);
    }
    return count;
  };
  EXPECT_LT(passes(15, 0), 10);
  EXPECT_GT(passes(15, 4), 90);
  EXPECT_LT(passes(35, 4), 5);
}

TEST(CloseCalls, GetNoMoreSamplesWhereTheRowLeavesThemToStock) {
  NoisyBench bench;
  const auto with_stock_first = [](Samples samples) {
    samples.front().challenger = samples.front().baseline;
    return samples;
  };
  const Job job{.cells = std::vector(2, Cell{1U << 20U, 27, 1, 6})};
  const Samples samples =
      measure_until_clear(bench, job, default_max_regression, {.as_judged = with_stock_first}).samples;
  EXPECT_EQ(samples.front().baseline.size(), 6);
  EXPECT_GT(samples.back().baseline.size(), 6);
}

TEST(CloseCalls, GetNoMoreSamplesOnceACellIsHopeless) {
  NoisyBench bench;
  const auto samples_beside = [&](int loss) {
    const Job job{.cells = {{1U << 20U, 27, 1, 6}, {1U << 20U, loss, 1, 4}}};
    return measure_until_clear(bench, job, default_max_regression).samples.front().baseline.size();
  };
  EXPECT_EQ(samples_beside(3000), 6);
  EXPECT_GT(samples_beside(300), 6);
}

TEST(Throttling, SlowSamplesAreDroppedAndARunOfThemAsksForAWarmUp) {
  ClockWatch watch;
  watch.set_sustained(2000);
  EXPECT_EQ(watch.judge(1500), Advice::keep);
  for (int i = 0; i < 7; ++i) {
    EXPECT_EQ(watch.judge(1499), Advice::drop);
  }
  EXPECT_EQ(watch.judge(1499), Advice::drop_and_warm_up);
}

TEST(Throttling, OnlyAClockThatNeverRecoversIsAnError) {
  ClockWatch watch;
  watch.set_sustained(2000);
  for (int i = 0; i < 200; ++i) {
    ASSERT_EQ(watch.judge(1000), Advice::drop);
    ASSERT_EQ(watch.judge(2000), Advice::keep);
  }
  const auto stay_throttled = [&] {
    for (int i = 0; i < 200; ++i) {
      watch.judge(1000);
    }
  };
  EXPECT_THAT(error_of(stay_throttled, ExitStatus::missing_environment), HasSubstr("cooling"));
}

Layout keyed_layout() {
  using Role = BufferLayout::Role;
  return {.buffers = {{"keys", Role::input, 16}, {"lengths", Role::run_output, 1}, {"count", Role::run_count, 4}}};
}

TEST(GuardZones, EachBufferHasItsOwnOnBothSidesEvenWhenShifted) {
  const Layout layout = keyed_layout();
  for (const std::uint64_t items : {0U, 1U, 255U, 256U, 12345U}) {
    const Placement placement(layout, {items});
    std::vector<std::byte> block(placement.total_bytes());
    for (const std::uint64_t shift : {0U, 1U}) {
      Buffers buffers{};
      placement.point(buffers, block.data(), shift);
      std::uint64_t taken = 0;
      for (std::size_t i = 0; i < layout.buffers.size(); ++i) {
        const auto start = static_cast<std::uint64_t>(buffers.at(i) - block.data());
        EXPECT_EQ(start % 256, shift * static_cast<std::uint64_t>(layout.buffers[i].element_bytes));
        EXPECT_GE(start, taken + guard_bytes);
        taken = start + placement.bytes(i) + guard_bytes;
      }
      EXPECT_LE(taken, block.size());
    }
    EXPECT_EQ(placement.bytes(0), 16 * items);
    EXPECT_EQ(placement.bytes(2), 4U);
  }
}

TEST(GuardZones, PlacingTheOutputsLeavesTheInputsPointer) {
  const Placement outputs(keyed_layout(), {100}, Placement::Part::outputs);
  std::vector<std::byte> block(outputs.total_bytes());
  Buffers buffers{};
  outputs.point(buffers, block.data());
  EXPECT_EQ(buffers[0], nullptr);
  EXPECT_EQ(buffers[1], block.data() + guard_bytes);
}

} // namespace
} // namespace primtune::testing
