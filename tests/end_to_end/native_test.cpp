// --native on the fakes, where a native kernel with a larger tile starts later and streams faster.
#include "codegen/manifest.hpp"
#include "end_to_end/tuning.hpp"
#include "model/row.hpp"
#include "support/made_up.hpp"

#include <nlohmann/json.hpp>

namespace primtune::testing {
namespace {

using ::testing::ElementsAre;

class Native : public Tuning {
protected:
  static Strings search() { return {"--only", "rle.i8.i32", "--native", "--jobs", "2"}; }

  // Empty if there is no native row.
  [[nodiscard]] std::vector<SizeClass> classes() const {
    const Choices choices = read_manifest(path("generated")).choices;
    const auto native =
        std::ranges::find_if(choices, [](const auto& entry) { return entry.second.call.workload.has_size_classes(); });
    return native == choices.end() ? std::vector<SizeClass>{} : native->second.row.classes;
  }

  [[nodiscard]] Strings kernels() const {
    Strings names;
    std::ranges::transform(classes(), std::back_inserter(names),
                           [](const SizeClass& each) { return each.candidate.name(); });
    return names;
  }
};

TEST_F(Native, GivesLargerInputsLargerTilesAndLeavesThePlainRowsAlone) {
  ASSERT_TRUE(exits(fake({"--only", "rle.i8.i32"}), 0));
  EXPECT_THAT(classes(), ElementsAre());
  const std::string plain = read_file(path("generated/primtune/tuning_run_length_encode.cuh"));

  const Ran ran = fake(search());
  ASSERT_TRUE(exits(ran, 0));
  EXPECT_THAT(ran.out, HasSubstr("with PRIMTUNE_NATIVE"));
  EXPECT_EQ(read_file(path("generated/primtune/tuning_run_length_encode.cuh")), plain);
  const std::vector<SizeClass> found = classes();
  ASSERT_GE(found.size(), 2);
  EXPECT_LT(4 * found.front().candidate.tile(), found.back().candidate.tile());
  EXPECT_THAT(read_file(path("generated/primtune/tuning_native.cuh")),
              HasSubstr(fmt::format("int from = {};", found.back().from)));

  ASSERT_TRUE(exits(fake(search(), R"({"log": "log"})"), 0));
  EXPECT_THAT(jobs(), ElementsAre());
}

TEST_F(Native, TakesCubsPolicyWhereThatIsFaster) {
  ASSERT_TRUE(exits(fake(search(), R"({"native_speed": 1})"), 0));
  EXPECT_THAT(kernels(), ElementsAre("native", "cub"));
}

TEST_F(Native, PutsAPolicyThatHurtsSmallInputsBehindStock) {
  // A plain row with a crossover would do as well, so its build fails.
  ASSERT_TRUE(exits(fake(search(), R"({"hurts_small_inputs": true, "native_speed": 0.5, "native_start_ns": 20000,
                                      "library_error": "a finalist of rle"})"),
                    0));
  EXPECT_THAT(read_file(path("generated/primtune/tuning_run_length_encode.cuh")), Not(HasSubstr("int threads")));
  ASSERT_THAT(kernels(), ElementsAre("stock", "cub"));
  EXPECT_GE(classes().back().from, 100000);
}

TEST_F(Native, MakesNoRowOfWrongKernelsOrOfOnesThatLoseToThePlainRow) {
  ASSERT_TRUE(exits(fake(search(), R"({"wrong_output": "entry_bytes"})"), 0));
  EXPECT_EQ(std::ranges::count(kernels(), "native"), 0);

  // Their nvcc builds take twice as long as their JIT builds.
  const Strings elsewhere{"--db", "slow.db", "--prune"};
  const Ran ran =
      fake(search() + elsewhere, R"({"slow_in_nvcc": "entry_bytes", "native_speed": 2.3, "native_start_ns": 2000})");
  ASSERT_TRUE(exits(ran, 0));
  EXPECT_THAT(classes(), ElementsAre());
  EXPECT_THAT(ran.out, HasSubstr("and the plain row has"));
}

TEST_F(Native, RowsTravelByExportAndAreConfirmedOnAnotherCardAndVersion) {
  ASSERT_TRUE(exits(fake(search()), 0));
  const std::vector<SizeClass> found = classes();
  ASSERT_TRUE(exits(primtune({"export", "--compact", "--latest", "-o", "a.json"}), 0));
  fs::remove(path("primtune.db"));
  ASSERT_TRUE(exits(primtune({"import", "a.json"}), 0));
  ASSERT_TRUE(exits(fake({"--confirm-only"}, R"({"card": "Other GPU"})"), 0));
  ASSERT_TRUE(exits(fake({"--confirm-only", "--cccl", build_path("cccl/3.5")}), 0));
  const auto shown = nlohmann::json::parse(primtune({"show", "native_*", "--json"}).out);
  ASSERT_EQ(shown.at("rows").size(), 3); // 3.5 has a second form
  EXPECT_EQ(shown.at("rows")[0].at("cards").size(), 2);
  for (const auto& row : shown.at("rows")) {
    EXPECT_EQ(row.at("policy"), shown.at("rows")[0].at("policy"));
    EXPECT_FALSE(row.at("is_stale"));
  }
  EXPECT_EQ(classes(), found);

  // The export has no samples of the races, which another search needs.
  EXPECT_TRUE(exits(fake(search() + Strings{"--seed", "1"}), 0));
  EXPECT_THAT(primtune({"report"}).out, HasSubstr("CCCL 3.0, native"));
}

constexpr const char* slow_native = R"({"native_speed": 1.1, "native_start_ns": 7500})";

TEST_F(Native, RowsGiveWayToAFasterPlainRowAndAreChosenAgain) {
  ASSERT_TRUE(exits(fake({"--only", "native_rle.i8.i32"}, slow_native), 0));
  EXPECT_FALSE(classes().empty());
  const Ran plain = fake({"--only", "rle.i8.i32"});
  ASSERT_TRUE(exits(plain, 0));
  EXPECT_THAT(plain.err, HasSubstr("1 native row(s) are left out"));
  EXPECT_THAT(classes(), ElementsAre());

  const Ran again = fake(search(), slow_native);
  ASSERT_TRUE(exits(again, 0));
  EXPECT_THAT(again.err, HasSubstr("] native_rle.i8.i32: "));
  EXPECT_THAT(again.err, Not(HasSubstr("left out")));
}

TEST_F(Native, AnotherCardsRowIsNotAdoptedOverAFasterPlainRow) {
  ASSERT_TRUE(exits(fake({"--only", "native_rle.i8.i32"}, slow_native), 0));
  const std::string other = R"({"card": "Other GPU", "native_speed": 1.1, "native_start_ns": 7500})";
  ASSERT_TRUE(exits(fake({"--only", "rle.i8.i32"}, other), 0));
  ASSERT_TRUE(exits(fake({"--confirm-only"}, other), 0));
  EXPECT_THAT(primtune({"show", "--card", "other"}).out, HasSubstr("and the plain row has"));
  EXPECT_THAT(classes(), ElementsAre());
}

TEST_F(Native, AClassThatACardHasNoRoomToTimeIsLeftUndecided) {
  ASSERT_TRUE(exits(fake(search()), 0));
  ASSERT_GT(classes().back().from, 1 << 20);
  const Ran ran = fake({"--confirm-only"}, R"({"card": "Small GPU", "free_bytes": 100000000})");
  EXPECT_TRUE(exits(ran, 1));
  EXPECT_THAT(ran.err, HasSubstr("too little free memory for the size class"));
}

TEST_F(Native, ANamedOneHasTheCellsOfItsPlainWorkloadButNotItsAxes) {
  write_file(path("w.json"), R"({"workloads": [{"name": "rle.i8.i32", "sizes": ["5M"], "only_these_sizes": true,
                                               "axes": {"items": "7..9"}}]})");
  ASSERT_TRUE(exits(fake({"--workloads", "w.json", "--only", "native_rle.i8.i32"}), 0));
  const Samples cells = decisions().back().record.comparison;
  ASSERT_EQ(cells.size(), 3);
  EXPECT_EQ(cells.front().cell.items, cells.back().cell.items);
}

TEST_F(Native, AShardConfirmsItWithItsPlainWorkload) {
  ASSERT_TRUE(exits(fake(search()), 0));
  EXPECT_THAT(fake({"--confirm-only", "--shard", "1/2"}).err, HasSubstr("has 2 of the 2 workloads"));
}

TEST_F(Native, KernelsHaveAHashOfTheirOwn) {
  ASSERT_TRUE(exits(fake(search()), 0));
  const std::vector<Sourced<Decision>> both = decisions();
  ASSERT_EQ(both.size(), 2);
  EXPECT_NE(both[0].provenance.kernel_hash, both[1].provenance.kernel_hash);
}

TEST_F(Native, SaysWhereItCannotRun) {
  const Ran old = fake(search(), R"({"arch": 75})");
  EXPECT_TRUE(exits(old, 3));
  EXPECT_THAT(old.err, HasSubstr("need sm_80 or later"));
  write_results(path("old.json"), {made_up_results({made_up_classes("rle.i8.i32", "offset32", 1000, true)}, {75})});
  EXPECT_THAT(primtune({"import", "old.json"}).err, HasSubstr("no native kernels for sm_75"));
  EXPECT_THAT(primtune({"list", "--only", "native_scan.i32.product"}).err, HasSubstr("unknown workload"));
  EXPECT_THAT(primtune({"list", "--only", "native_ntr.u8.i32"}).out, HasSubstr("steps"));
}

} // namespace
} // namespace primtune::testing
