// What a summary keeps of a comparison, and what its reader makes of damage.
#include "db/results_files.hpp"
#include "db/summaries.hpp"
#include "search/comparison.hpp"
#include "select/choices.hpp"
#include "support/made_up_search.hpp"
#include "support/sandbox.hpp"
#include "unit/properties.hpp"

#include <nlohmann/json.hpp>

#include <cmath>
#include <random>

namespace primtune::testing {
namespace {

// A gain of up to 10% on the whole, and a loss of up to 12% in a few cells, whether they are short or long.
Samples any_comparison(std::mt19937_64& random) {
  std::uniform_real_distribution<double> share(0, 1);
  std::normal_distribution<double> noise(0, 0.02 * share(random));
  Samples samples = made_up_samples(0.99 + (0.11 * share(random)));
  for (CellSamples& cell : samples) {
    const double loss = share(random) < 0.05 ? 1 + (0.12 * share(random)) : 0;
    for (std::size_t round = 0; round < cell.baseline.size(); ++round) {
      const double time =
          std::max(static_cast<double>(cell.challenger[round]), loss * static_cast<double>(cell.baseline[round]));
      cell.challenger[round] = std::llround(time * std::exp(noise(random)));
    }
  }
  return samples;
}

TEST(SummarisedSamples, GiveTheSameScoreWorstCellAndRates) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 200; ++i) {
    const Samples samples = any_comparison(random);
    const Samples summary = summarised(samples);
    const Comparison full = compare(samples);
    const Comparison brief = compare(summary);
    EXPECT_NEAR(brief.score, full.score, 1e-4);
    EXPECT_NEAR(brief.low, full.low, 1e-4);
    EXPECT_NEAR(brief.worst_cell().speedup, full.worst_cell().speedup, 1e-4);
    EXPECT_NEAR(brief.top_rate(true) / full.top_rate(true), 1, 1e-4);
    EXPECT_LE(summary.size(), 6U);
    EXPECT_TRUE(summarised(summary) == summary);
  }
}

TEST(SummarisedSamples, MeetTheSameObjectionsAtAnyLimit) {
  std::mt19937_64 random(1);
  std::map<bool, int> outcomes;
  for (int i = 0; i < 200; ++i) {
    const Samples samples = any_comparison(random);
    const Comparison full = compare(samples);
    const Comparison brief = compare(summarised(samples));
    for (const double limit : {0.0, 0.01, default_max_regression, 0.05, 0.1}) {
      EXPECT_EQ(objection(brief, limit).has_value(), objection(full, limit).has_value()) << i << " at " << limit;
      ++outcomes[objection(full, limit).has_value()];
    }
  }
  EXPECT_GT(std::min(outcomes[true], outcomes[false]), 200);
}

using SummaryReader = Sandbox;

// The file with one value, at any depth, removed or replaced.
std::string with_any_change(const std::string& text) {
  using nlohmann::json;
  json file = json::parse(text);
  const json leaves = file.flatten();
  json::json_pointer place(std::next(leaves.begin(), static_cast<std::ptrdiff_t>(index_below(leaves.size()))).key());
  while (index_below(3) == 0 && !place.parent_pointer().empty()) {
    place.pop_back();
  }
  static const json values = json::parse(R"([null, true, 0, -1, 0.5, 1e300, 99999999999, "", "x", [], [[]], {}])");
  if (const std::size_t chosen = index_below(values.size() + 2); chosen < values.size()) {
    file[place] = values[chosen];
    return file.dump();
  }
  return file.patch({{{"op", "remove"}, {"path", place.to_string()}}}).dump();
}

TEST_F(SummaryReader, RefusesAnyDamageOrGivesResultsThatCanBeUsed) {
  const Summaries whole = write_summaries({made_up_search()}, "parts");
  std::map<bool, int> refused;
  EXPECT_TRUE(always([&] {
    for (int i = 0; i < 5; ++i) {
      FileTree files = whole.parts;
      files["index.json"] = whole.index;
      std::string& damaged = i == 0 ? files["index.json"] : files.at("parts/scan.i32.sum.json");
      damaged = with_any_change(damaged);
      write_tree(path(), files);
      try {
        const std::vector<Results> results = read_results(path("index.json"));
        choices_from(read_decisions({path("index.json")}));
        write_summaries(results, "again");
        ++refused[false];
      } catch (const Error& error) {
        RC_ASSERT(error.status() == ExitStatus::bad_input);
        RC_ASSERT(std::string(error.what()).find(path().string()) != std::string::npos);
        ++refused[true];
      }
    }
  }));
  EXPECT_GT(refused[true], 250);
  EXPECT_GT(refused[false], 0);
}

} // namespace
} // namespace primtune::testing
