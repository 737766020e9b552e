// Strategies compared on landscapes that were recorded on an H100.
#include "search/ranking.hpp"
#include "support/recorded_landscape.hpp"
#include "support/sandbox.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <random>

namespace primtune::testing {
namespace {

constexpr std::uint64_t replayed_seeds = 10;

Policy adaptive_winner(RecordedLandscape& landscape, std::uint64_t seed, int rounds = 3) {
  const SearchProblem problem = landscape.problem(seed);
  const auto search = make_adaptive_search(problem, landscape);
  while (rounds-- > 0 && search->run_round()) {
  }
  return search->race().at(0).policy;
}

// It gets as many builds as the adaptive search made, and every recorded setting of each.
Policy random_winner(RecordedLandscape& landscape, std::uint64_t seed, std::size_t builds) {
  std::mt19937_64 engine(seed);
  std::vector<Policy> policies = landscape.policies();
  std::set<Policy> drawn;
  while (drawn.size() < builds) {
    drawn.insert(landscape.built_as(policies[engine() % policies.size()]));
  }
  std::erase_if(policies, [&](const Policy& policy) { return !drawn.contains(landscape.built_as(policy)); });
  return best_first(landscape.measure(policies, Stage::sweep), Stage::sweep, default_max_regression).at(0).policy;
}

class Replay : public ::testing::TestWithParam<std::string> {
protected:
  void forget() {
    landscape_.asked.clear();
    landscape_.builds.clear();
  }

  static fs::path recording() { return source_path("tests/landscapes/" + GetParam() + ".txt"); }

  RecordedLandscape landscape_{recording()};
};

TEST_P(Replay, AdaptiveEndsNearTheBestAndBeatsRandomSearchAtEqualCost) {
  double adaptive = 0;
  double random = 0;
  double shorter = 0;
  for (std::uint64_t seed = 0; seed < replayed_seeds; ++seed) {
    forget();
    adaptive += landscape_.regret(adaptive_winner(landscape_, seed)) / replayed_seeds;
    random += landscape_.regret(random_winner(landscape_, seed, landscape_.builds.size())) / replayed_seeds;
    shorter += landscape_.regret(adaptive_winner(landscape_, seed, 1)) / replayed_seeds;
  }
  std::cout << fmt::format("{}: behind the best of {} by {:.1f}% (adaptive), {:.1f}% (random), {:.1f}% (one round)\n",
                           GetParam(), landscape_.policies().size(), 100 * adaptive, 100 * random, 100 * shorter);
  EXPECT_LT(adaptive, 0.02);
  EXPECT_LT(adaptive, random);
  // A recorded score is itself this uncertain.
  EXPECT_LT(adaptive, shorter + 0.005);
}

TEST_P(Replay, ARetuneCostsAboutHalfAndEndsNoWorseThanItsStart) {
  struct Total {
    std::size_t builds = 0;
    std::size_t measurements = 0;
    double regret = 0;
  } cold, retune;
  const auto add = [&](Total& total, const Policy& winner) {
    total.builds += landscape_.builds.size();
    total.measurements += landscape_.asked.size();
    total.regret += landscape_.regret(winner) / replayed_seeds;
    forget();
  };
  for (std::uint64_t seed = 0; seed < replayed_seeds; ++seed) {
    SearchProblem problem = landscape_.problem(seed);
    problem.hints = {adaptive_winner(landscape_, seed)};
    problem.depth = Depth::retune;
    add(cold, problem.hints[0]);
    const auto search = make_adaptive_search(problem, landscape_);
    while (!search->has_had_usual_rounds() && search->run_round()) {
    }
    add(retune, search->race().at(0).policy);
  }
  std::cout << fmt::format(
      "{}: a retune takes {} of {} builds and {} of {} measurements; {:.1f}% behind, from {:.1f}%\n", GetParam(),
      retune.builds, cold.builds, retune.measurements, cold.measurements, 100 * retune.regret, 100 * cold.regret);
  EXPECT_LT(2 * retune.builds, cold.builds);
  EXPECT_LT(5 * retune.measurements, 3 * cold.measurements);
  // A recorded score is itself this uncertain.
  EXPECT_LT(retune.regret, cold.regret + 0.005);
}

TEST_P(Replay, TwoThatShareTheirLeadersBuildLessEachAndEndNearTheBest) {
  double regret = 0;
  std::size_t builds_alone = 0;
  std::size_t builds_with_help = 0;
  RecordedLandscape related(recording());
  for (std::uint64_t seed = 0; seed < replayed_seeds; ++seed) {
    forget();
    adaptive_winner(landscape_, seed);
    builds_alone += landscape_.builds.size();
    forget();
    std::array problems{landscape_.problem(seed), related.problem(seed + replayed_seeds)};
    problems[0].depth = problems[1].depth = Depth::shared;
    const auto search = make_adaptive_search(problems[0], landscape_);
    const auto helper = make_adaptive_search(problems[1], related);
    for (int round = 0; round < 2; ++round) {
      search->run_round();
      helper->run_round();
    }
    search->suggest(helper->leaders());
    search->run_round();
    regret += landscape_.regret(search->race().at(0).policy) / replayed_seeds;
    builds_with_help += landscape_.builds.size();
  }
  EXPECT_LT(builds_with_help, builds_alone);
  std::cout << fmt::format("{}: {:.1f}% behind with a related search\n", GetParam(), 100 * regret);
  EXPECT_LT(regret, 0.02);
}

TEST_P(Replay, ASeedFixesTheQuestionsAndTheWinner) {
  const auto outcome = [&](std::uint64_t seed) {
    forget();
    const Policy winner = adaptive_winner(landscape_, seed);
    return std::pair(landscape_.asked, winner);
  };
  EXPECT_TRUE(outcome(7) == outcome(7));
  EXPECT_FALSE(outcome(7) == outcome(8));
}

INSTANTIATE_TEST_SUITE_P(Recorded, Replay,
                         ::testing::Values("scan.f32.std_plus", "rle.i16.i32", "ntr.i64.i64", "rbk.i32.i32.sum"));

} // namespace
} // namespace primtune::testing
