#include "end_to_end/tuning.hpp"

#include <nlohmann/json.hpp>

namespace primtune::testing {
namespace {

using TuningFromAFile = Tuning;

TEST_F(TuningFromAFile, ItsFormsAndCellsAreTheOnesDecidedAndAChangeIsTunedAgain) {
  const auto tune = [&](const std::string& size) {
    write_file(
        path("w.json"),
        R"({"workloads": [{"name": "scan.i32.sum", "forms": ["exclusive.offset64"], "only_these_sizes": true, "sizes": )" +
            size + R"(}], "skipped": [{}]})");
    const Ran ran = fake(grid() + Strings{"--workloads", "w.json"});
    EXPECT_TRUE(exits(ran, 0));
    return ran.err;
  };
  EXPECT_THAT(tune("5000000"), HasSubstr("1 entries under \"skipped\""));
  ASSERT_EQ(decisions().size(), 1);
  EXPECT_EQ(decisions()[0].record.form, "exclusive.offset64");
  EXPECT_EQ(rows_with(19), 1);
  EXPECT_THAT(tune("5e6"), HasSubstr("already tuned"));

  EXPECT_THAT(tune("7000000"), Not(HasSubstr("already tuned")));
  const Samples samples = decisions().back().record.comparison;
  ASSERT_EQ(samples.size(), 1);
  EXPECT_EQ(samples[0].cell.items, 7000000);

  ASSERT_TRUE(exits(primtune({"export", "--latest", "-o", "all.json"}), 0));
  EXPECT_TRUE(exits(primtune({"generate", "--results", "all.json", "--check"}), 0));
  const Ran confirmed = fake({"--confirm-only"});
  EXPECT_TRUE(exits(confirmed, 2));
  EXPECT_THAT(confirmed.err, HasSubstr("name that file with --workloads"));
}

TEST_F(TuningFromAFile, ListShowsTheSizesAndDataAsTheyWereRead) {
  write_file(path("k.bin"), std::string(64, '\1'));
  write_file(path("w.json"), R"({"workloads": ["scan.i32.sum", {"name": "rle.i32.i32", "keys": "k.bin"},
    {"name": "ntr.i8.i32", "sizes": ["1M", {"items": 5e3, "weight": 3}], "runs": {"distribution": "uniform", "max": "1k"}}]})");
  const std::string keys = fs::canonical(path("k.bin"));
  EXPECT_THAT(primtune({"list", "--workloads", "w.json"}).out,
              ::testing::EndsWith("workload     input  read as\n"
                                  "rle.i32.i32  sizes  16\n"
                                  "rle.i32.i32  keys   16 items, raw, in " +
                                  keys +
                                  "\n"
                                  "ntr.i8.i32   sizes  1048576, 5000 (weight 3)\n"
                                  "ntr.i8.i32   runs   uniform:1024\n"));
  const auto listed = nlohmann::json::parse(primtune({"list", "--workloads", "w.json", "--json"}).out).at("workloads");
  EXPECT_EQ(listed.at(1).at("keys").dump(), R"({"file":")" + keys + R"(","format":"raw","items":16})");
  EXPECT_EQ(listed.at(2).at("sizes").dump(), R"([{"items":1048576,"weight":1},{"items":5000,"weight":3}])");
}

TEST_F(TuningFromAFile, ShapesOfRunsSurviveTheWorkerAndTheDatabase) {
  write_file(path("w.json"),
             R"({"workloads": {"name": "rle.i32.i32", "axes": {"threads": 256, "items": 19, "delay": "none"},
    "runs": [{"distribution": "geometric", "mean": 8}, {"distribution": "zipf", "exponent": 1.2, "max": 8}]}})");
  ASSERT_TRUE(exits(fake({"--workloads", "w.json"}), 0));
  EXPECT_THAT(primtune({"show", "rle.i32.i32"}).out,
              ::testing::AllOf(HasSubstr("2^28/geometric:8"), HasSubstr("2^28/zipf1.2:8")));
  EXPECT_THAT(primtune({"report"}).out, HasSubstr("lengths: zipf1.2:8"));
}

} // namespace
} // namespace primtune::testing
