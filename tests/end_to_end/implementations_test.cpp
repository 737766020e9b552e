// An implementation takes part in everything once it is registered, though the engine knows nothing of it.
#include "end_to_end/tuning.hpp"

#include <nlohmann/json.hpp>

namespace primtune::testing {
namespace {

using ::testing::MatchesRegex;

class MoreImplementations : public Tuning {
protected:
  [[nodiscard]] std::string printed(const Strings& words) const {
    const Ran ran = fake(words, R"({"more_implementations": true})");
    EXPECT_TRUE(exits(ran, 0));
    return ran.out;
  }

  // Of its first form. The row must also come through an export, and give the same headers then.
  [[nodiscard]] std::string tuned_row(const std::string& workload) const {
    EXPECT_THAT(printed({"--only", workload, "--jobs", "2"}), HasSubstr("as fast as stock"));
    EXPECT_EQ(printed({"export", "--summaries", "-o", "rows.json"}), "");
    EXPECT_EQ(printed({"generate", "--check", "--prune", "--results", "rows.json"}), "");
    return nlohmann::json::parse(printed({"show", workload, "--json"})).at("rows").at(0).at("policy");
  }

  // The made-up kernel gains from 3000 segments, and each shape is timed at sizes that are four times apart.
  static auto starts_where_each_shape_has_gained() {
    return ::testing::AllOf(::testing::Ge(3000), ::testing::Lt(4 * 3000));
  }

  // Those of a row's text.
  static std::uint64_t last_start(const std::string& row) {
    return std::stoull(split(row.substr(row.rfind("; from")), '=').at(1));
  }
};

TEST_F(MoreImplementations, ASecondOneOfAnOptInIsListedWithTheFirst) {
  const Strings list{"list", "--only", "native_rle.i8.i32", "--json"};
  const auto with = nlohmann::json::parse(printed(list)).at("workloads").at(0);
  const auto without = nlohmann::json::parse(fake(list).out).at("workloads").at(0);
  EXPECT_EQ(with.at("axes").at("quick lanes"), (std::vector{32, 64}));
  EXPECT_EQ(with.at("axes").at("steps"), without.at("axes").at("steps"));
  EXPECT_EQ(with.at("policies").get<int>(), without.at("policies").get<int>() + 4);
}

TEST_F(MoreImplementations, ASecondOneOfAnOptInGetsTheSizesAtWhichItIsFastest) {
  EXPECT_THAT(tuned_row("native_rle.i8.i32"),
              MatchesRegex("quick lanes=[0-9]+ depth=[12]; from=[0-9]+ native threads=.*"));
  const std::string header = read_file(path("generated/primtune/tuning_native.cuh"));
  EXPECT_THAT(header, HasSubstr("using classes = detail::rows<quick_1, native_2"));
  EXPECT_THAT(header, HasSubstr("static constexpr int lanes = "));
  EXPECT_THAT(printed({"report"}), HasSubstr("quick "));
}

TEST_F(MoreImplementations, ASortsClassesGoBySegmentsWhereItemsCannotTellTheFasterKernel) {
  const std::string row = tuned_row("grouped_segsort.f32.i64");
  ASSERT_THAT(row, MatchesRegex("stock; from_segments=[0-9]+ grouped lanes=[0-9]+ depth=[12]"));
  EXPECT_THAT(last_start(row), starts_where_each_shape_has_gained());
  const std::string header = read_file(path("generated/primtune/tuning_grouped.cuh"));
  EXPECT_THAT(header, HasSubstr("static constexpr int by = 1; // segments"));
  EXPECT_THAT(header, HasSubstr("int from = " + std::to_string(last_start(row)) + ";"));
}

TEST_F(MoreImplementations, ARowThatGoesByItsOperationsFirstValueDoesNotNameIt) {
  const std::string row = tuned_row("grouped_segreduce.f32.sum");
  ASSERT_THAT(row, MatchesRegex("stock; from=[0-9]+ grouped lanes=[0-9]+ depth=[12]"));
  EXPECT_THAT(last_start(row), starts_where_each_shape_has_gained());
  EXPECT_THAT(read_file(path("generated/primtune/tuning_grouped.cuh")),
              ::testing::AllOf(HasSubstr("grouped_2"), Not(HasSubstr("int by"))));
}

} // namespace
} // namespace primtune::testing
