// Which rows `verify` expects, and how it shares them out among builds.
#include "support/made_up.hpp"
#include "support/sandbox.hpp"
#include "verify/batches.hpp"
#include "verify/build_probe.hpp"

#include <algorithm>
#include <set>

namespace primtune::testing {
namespace {

Choice choice_for(const RowKey& key, const std::string& row) {
  const Call call = key.call({});
  return {call, parse_row(call.workload, row)};
}

// Fifty scans, with each policy in up to four forms, and ten others that share one of those policies.
std::vector<BatchedRow> suite_rows() {
  std::vector<BatchedRow> rows;
  rows.reserve(60);
  for (int i = 0; i < 60; ++i) {
    rows.push_back({i < 50 ? "scan" : "encode", std::to_string(i % 13)});
  }
  return rows;
}

TEST(VerifyBatches, EachRowIsOnceOnEachSideAndNeverBesideItsPolicyWhenTuned) {
  const std::vector<BatchedRow> rows = suite_rows();
  for (const std::size_t jobs : {1U, 9U, 16U, 200U}) {
    std::set<std::pair<bool, std::size_t>> placed;
    for (const auto& [is_stock, members] : make_verify_batches(rows, true, jobs)) {
      ASSERT_FALSE(members.empty());
      std::set<std::string> signatures;
      for (const std::size_t row : members) {
        EXPECT_TRUE(placed.emplace(is_stock, row).second);
        EXPECT_TRUE(is_stock || signatures.insert(rows[row].signature).second);
        EXPECT_EQ(rows[row].operation, rows[members.front()].operation);
      }
    }
    EXPECT_EQ(placed.size(), 2 * rows.size());
  }
}

TEST(VerifyBatches, AreAsManyAsTheJobsWhereTheRuleAllows) {
  EXPECT_EQ(make_verify_batches(suite_rows(), false, 1).size(), 5U);
  EXPECT_EQ(make_verify_batches(suite_rows(), true, 1).size(), 7U);
  const std::vector<VerifyBatch> batches = make_verify_batches(suite_rows(), true, 12);
  EXPECT_EQ(batches.size(), 12U);
  EXPECT_EQ(batches.front().rows.size(), 10U);
  EXPECT_EQ(make_verify_batches({{"scan", "a"}, {"scan", "b"}}, true, 16).size(), 2U);
  EXPECT_TRUE(make_verify_batches({}, true, 16).empty());
}

TEST(ExpectedRows, ThoseThatAVersionLacksAreUnconfirmedOrBorrowedFromTheNearest) {
  Choices choices;
  const auto decide = [&](const std::string& workload, int series, int items) {
    const MadeUpRow row{workload, "offset32", "256 " + std::to_string(items) + " direct default raking none 0 900"};
    const RowKey key{{90}, workload, row.form, series};
    choices.emplace(key, choice_for(key, items == 0 ? "" : row.policy()));
  };
  decide("rle.i8.i32", 301, 5);
  decide("rle.i16.i32", 300, 6);
  decide("rle.i16.i32", 301, 0);
  decide("rle.i32.i32", 208, 7);
  decide("rle.i32.i32", 300, 8);
  decide("rle.i32.i32", 302, 9);
  const RowKey gap{{90}, "rle.i32.i32", "offset32", 301};

  const ExpectedRows strict = expected_rows({.library = {3, 1, 4}}, choices);
  EXPECT_EQ(strict.taken.size(), 1U);
  EXPECT_EQ(strict.unconfirmed.size(), 1U);
  EXPECT_TRUE(strict.unconfirmed.contains(gap));

  const ExpectedRows lenient = expected_rows({.library = {3, 1, 4}, .borrows_rows = true}, choices);
  EXPECT_EQ(lenient.taken.size(), 2U);
  EXPECT_THAT(lenient.taken.at(gap).row_text(), HasSubstr("items=8"));
  EXPECT_TRUE(lenient.unconfirmed.empty());
}

TEST(VerifyPlan, ARowIsNotExpectedOnAVersionWhereItIsKnownToFault) {
  const MadeUpRow row{"rle.i32.i32", "offset32", "256 8 vectorize default raking none 0 900"};
  const RowKey key{{90}, row.workload, row.form, 300};
  Choices choices{{key, choice_for(key, row.policy())}};
  EXPECT_EQ(expected_rows({.library = {3, 1, 4}, .borrows_rows = true}, choices).taken.size(), 1U);
  EXPECT_TRUE(expected_rows({.library = {2, 8, 2}, .borrows_rows = true}, choices).taken.empty());

  const RowKey other{{90}, "rle.i8.i32", row.form, 208};
  choices.emplace(other, choice_for(other, ""));
  EXPECT_TRUE(expected_rows({.library = {2, 8, 2}, .borrows_rows = true}, choices).taken.empty());
  EXPECT_EQ(expected_rows({.library = {2, 8, 2}}, choices).unconfirmed.size(), 1U);
}

} // namespace
} // namespace primtune::testing
