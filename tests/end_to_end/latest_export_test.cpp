#include "db/exchange.hpp"
#include "support/made_up.hpp"
#include "support/sandbox.hpp"

#include <set>

namespace primtune::testing {
namespace {

// One search: a trial, then a decision. `items` tells them from those of other searches.
Results search_with(int items, std::int64_t time_ms, const std::string& workload = "rle.i32.i32") {
  const MadeUpRow row{workload, "offset32", "256 " + std::to_string(items) + " direct default raking none 0 900"};
  Results results = made_up_results({row});
  results.decisions[0].time_ms = time_ms;
  results.trials.push_back({.workload = workload, .form = row.form, .policy = row.policy(), .time_ms = time_ms - 1});
  return results;
}

class LatestExport : public Sandbox {
protected:
  // Also checks that what is kept gives the same headers.
  void expect_kept(const std::vector<Results>& results, const std::set<int>& decisions,
                   const std::set<int>& trials) const {
    write_results(path("all.json"), results);
    ASSERT_TRUE(exits(primtune({"import", "all.json"}), 0));
    ASSERT_TRUE(exits(primtune({"generate"}), 0));
    ASSERT_TRUE(exits(primtune({"export", "--latest", "-o", "latest.json"}), 0));
    EXPECT_TRUE(exits(primtune({"generate", "--check", "--prune", "--results", "latest.json"}), 0));

    const auto items_of = [](const std::string& policy) { return std::stoi(split(policy, '=').at(2)); };
    std::set<int> kept_decisions;
    std::set<int> kept_trials;
    for (const Results& group : read_export(read_file(path("latest.json")), "")) {
      EXPECT_FALSE(group.decisions.empty() && group.trials.empty());
      for (const Decision& decision : group.decisions) {
        kept_decisions.insert(items_of(decision.policy));
      }
      for (const Trial& trial : group.trials) {
        kept_trials.insert(items_of(trial.policy));
      }
    }
    EXPECT_EQ(kept_decisions, decisions);
    EXPECT_EQ(kept_trials, trials);
  }
};

TEST_F(LatestExport, KeepsTheNewestOfEachCallAndCardModel) {
  std::vector<Results> results{
      search_with(1, 10), search_with(2, 20), search_with(3, 30), search_with(4, 40), search_with(5, 50, "rle.i8.i32"),
      search_with(6, 60)};
  results[0].provenance.card = "Another GPU";
  results[1].provenance.library = {3, 1, 0};
  results[2].provenance.arch = {80};
  results[3].provenance.kernel_hash = results[4].provenance.kernel_hash = "older";
  expect_kept(results, {1, 2, 3, 5, 6}, {1, 2, 3, 5, 6});
}

TEST_F(LatestExport, ARepeatedSearchReplacesAllButTheFaultsOfTheOneBefore) {
  std::vector<Results> results{search_with(1, 10), search_with(2, 20, "rle.u32.i32"), search_with(3, 30)};
  results[0].trials[0].outcome = Outcome::wrong_output;
  expect_kept(results, {3}, {1, 3});
}

TEST_F(LatestExport, TrialsOnAnotherCardOfTheModelAreCurrent) {
  std::vector<Results> results{search_with(1, 10), search_with(2, 20)};
  results[0].provenance.uuid = "another";
  results[0].decisions.clear();
  expect_kept(results, {2}, {1, 2});
}

TEST_F(LatestExport, ATieGoesTheWayOfTheHeaders) {
  std::vector<Results> results{search_with(2, 10), search_with(1, 10)};
  results[0].trials.clear();
  results[1].trials.clear();
  results[1].provenance.uuid = "another";
  expect_kept(results, {2}, {});
}

} // namespace
} // namespace primtune::testing
