#include "model/workload_names.hpp"
#include "search/strategy.hpp"
#include "search/surrogate.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace primtune::testing {
namespace {

using Question = std::pair<Stage, Policy>;

constexpr double best_score = 1.3;

std::vector<Estimate> finish(Search& search) {
  while (!search.has_had_usual_rounds() && search.run_round()) {
  }
  return search.race();
}

// A smooth hill with its top at 384 threads, 15 items and an L2 latency in the octave of 900 ns, under scan's real
// priors.
class Hill final : public Landscape {
public:
  Workload workload = parse_workload("scan.i32.sum");
  SearchProblem problem{.space = workload.library().space(workload), .stock = {128, 6, 4, 0, 2, 1, 348, 450, 4}};
  std::function<void(Estimate&, Stage)> distort = [](Estimate& /*estimate*/, Stage /*stage*/) {};
  std::vector<Question> asked;

  [[nodiscard]] double prior(const Policy& policy) const override {
    return workload.library().prune(workload, policy, problem.stock[0] * problem.stock[1], 300)
               ? 0
               : workload.library().prior(workload, policy);
  }

  [[nodiscard]] Policy built_as(const Policy& policy) const override {
    return workload.library().built_as(policy, RuntimeAxes::left_open);
  }

  std::vector<Estimate> measure(const std::vector<Policy>& policies, Stage stage) override {
    std::vector<Estimate> estimates;
    for (const Policy& policy : policies) {
      asked.emplace_back(stage, policy);
      const double distance = std::pow(std::log(policy[0] / 384.0), 2) + (2 * std::pow(std::log(policy[1] / 15.0), 2)) +
                              (0.2 * std::abs(octave_of(policy[7]) - octave_of(900)));
      estimates.push_back({policy, true, 1 + ((best_score - 1) * std::exp(-distance)), 0});
      distort(estimates.back(), stage);
    }
    return estimates;
  }

  std::vector<Estimate> adaptive(std::uint64_t seed) {
    problem.seed = seed;
    return finish(*make_adaptive_search(problem, *this));
  }

  // 3 x 4 shapes, each with 7 x 7 + 7 distinct delays.
  std::vector<Estimate> grid() {
    const std::map<std::string, std::string> narrowings{
        {"threads", "128,256,384"}, {"items", "13..16"},      {"load", "direct"},
        {"modifier", "ca"},         {"scan", "raking"},       {"store", "direct"},
        {"delay", "none,fixed"},    {"l2_ns", "0..1800:300"}, {"delay_ns", "100..700:100"}};
    for (const auto& [axis, values] : narrowings) {
      problem.space.narrow(axis, values);
    }
    return finish(*make_grid_search(problem, *this));
  }

  [[nodiscard]] std::set<int> values_tried(std::size_t axis) const {
    std::set<int> values;
    for (const auto& [stage, policy] : asked) {
      values.insert(policy[axis]);
    }
    return values;
  }
};

TEST(AdaptiveSearch, NeverAsksForOneBuildUnderTwoNames) {
  Hill hill;
  hill.problem.space.normalise = [usual = hill.problem.space.normalise](Policy& policy) {
    usual(policy);
    policy[4] = policy[0] >= 256 ? 2 : policy[4]; // as if large blocks had one way to scan
  };
  hill.adaptive(0);
  ASSERT_FALSE(hill.asked.empty());
  for (const auto& [stage, policy] : hill.asked) {
    EXPECT_TRUE(policy[0] < 256 || policy[4] == 2) << hill.problem.space.format(policy);
  }
}

TEST(AdaptiveSearch, FindsASmallerGainThatMayBeARowBesideLargeOnesThatMayNot) {
  Hill hill;
  hill.problem.gains_at_a_cost = true;
  // As with segments: smaller tiles are much faster on the whole, and slower in one cell.
  hill.distort = [](Estimate& estimate, Stage /*stage*/) {
    const double smallness = std::log(6000.0 / (estimate.policy[0] * estimate.policy[1]));
    estimate.score = 1.2 * std::exp(0.5 * std::min(smallness, 0.8));
    estimate.slowdown = std::max(0.0, 0.15 * smallness);
  };
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    const std::vector<Estimate> raced = hill.adaptive(seed);
    ASSERT_FALSE(raced.empty());
    EXPECT_LE(raced.front().slowdown, default_max_regression) << seed;
    EXPECT_GT(raced.front().score, 1.2) << seed;
  }
}

TEST(GridSearch, MeasuresEveryPolicyOnceAndFindsTheTop) {
  Hill hill;
  const std::vector<Estimate> raced = hill.grid();
  ASSERT_FALSE(raced.empty());
  EXPECT_DOUBLE_EQ(raced.front().score, best_score);

  std::erase_if(hill.asked, [](const Question& question) { return question.first == Stage::race; });
  EXPECT_EQ(hill.asked.size(), 12U * 56U);
  EXPECT_EQ(std::set(hill.asked.begin(), hill.asked.end()).size(), hill.asked.size());
}

TEST(GridSearch, LuckyScreeningLosesTheRace) {
  Hill hill;
  hill.distort = [](Estimate& estimate, Stage stage) {
    const Policy& policy = estimate.policy;
    if (stage != Stage::race && policy[0] == 128 && policy[5] == 0 && policy[7] == 0) {
      estimate.score = 2;
    }
  };
  const std::vector<Estimate> raced = hill.grid();
  ASSERT_FALSE(raced.empty());
  EXPECT_EQ(raced.front().policy[0], 384);
  EXPECT_EQ(raced.back().policy[0], 128);
}

TEST(GridSearch, PrefersALowerScoreToALossInOneCell) {
  Hill hill;
  hill.distort = [](Estimate& estimate, Stage /*stage*/) { estimate.slowdown = estimate.policy[0] == 384 ? 0.2 : 0; };
  EXPECT_EQ(hill.grid().at(0).policy[0], 256);
}

TEST(AdaptiveSearch, GetsNearTheTopWithinItsStatedCost) {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    Hill hill;
    EXPECT_GT(hill.adaptive(seed).at(0).score, 0.97 * best_score) << "seed " << seed;
    EXPECT_LE(static_cast<double>(hill.asked.size()), adaptive_search_cost(hill.problem.space)) << "seed " << seed;
  }
}

TEST(AdaptiveSearch, VariesEveryAxisAndTriesAllEightDelayKinds) {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    Hill hill;
    hill.adaptive(seed);
    const Space& space = hill.problem.space;
    for (std::size_t axis = 0; axis < space.axes.size(); ++axis) {
      EXPECT_GT(hill.values_tried(axis).size(), 1U) << space.axes[axis].name << ", seed " << seed;
    }
    EXPECT_EQ(hill.values_tried(space.index_of("delay")).size(), 8U) << "seed " << seed;
  }
}

TEST(AdaptiveSearch, CutsItsLastRoundShortOnlyOnceItHasSettled) {
  const auto screens_where = [](double gain_with_each) {
    Hill hill;
    hill.distort = [&](Estimate& estimate, Stage /*stage*/) {
      estimate.score = 1.1 + (gain_with_each * static_cast<double>(hill.asked.size()));
    };
    hill.adaptive(0);
    EXPECT_EQ(hill.values_tried(5).size(), 8) << "kinds of delay";
    return std::ranges::count(hill.asked, Stage::screen, &Question::first);
  };
  EXPECT_LE(screens_where(0) + 5, screens_where(0.002));
}

TEST(AdaptiveSearch, OpensWithAPauseThoughStockHasNone) {
  Hill hill;
  hill.problem.stock[5] = hill.problem.stock[6] = 0;
  hill.adaptive(0);
  for (std::size_t i = 0; i < 10; ++i) {
    EXPECT_GT(hill.asked.at(i).second[6], 0);
  }
}

TEST(AdaptiveSearch, StaysInsideANarrowedSpaceThoughStockLiesOutside) {
  Hill hill;
  hill.problem.space.narrow("items", "9,11");
  hill.adaptive(0);
  EXPECT_EQ(hill.values_tried(1), (std::set{9, 11}));
}

TEST(AdaptiveSearch, TriesAHintThatItsPriorWouldPassOver) {
  Hill hill;
  const Policy hint{32, 2, 0, 3, 0, 7, 2000, 2000, 0};
  hill.problem.hints = {hint};
  hill.adaptive(0);
  EXPECT_EQ(std::ranges::count(hill.asked, Question{Stage::screen, hint}), 1);
}

TEST(AdaptiveSearch, NeverReturnsAVariantThatDoesNotWork) {
  Hill hill;
  hill.distort = [](Estimate& estimate, Stage /*stage*/) { estimate.works = estimate.policy[0] != 384; };
  const std::vector<Estimate> raced = hill.adaptive(0);
  ASSERT_TRUE(hill.values_tried(0).contains(384));
  EXPECT_GT(raced.at(0).score, 1.2);
  EXPECT_TRUE(std::ranges::none_of(raced, [](const Estimate& estimate) { return estimate.policy[0] == 384; }));
}

TEST(EitherSearch, EndsEmptyHandedIfNothingWorks) {
  Hill hill;
  hill.distort = [](Estimate& estimate, Stage /*stage*/) { estimate.works = false; };
  EXPECT_TRUE(hill.adaptive(0).empty());
  EXPECT_TRUE(hill.grid().empty());
}

} // namespace
} // namespace primtune::testing
