// The cells and the calls on which a row is confirmed, and the names of classes and of kinds of iterator.
#include "measure/panel_jobs.hpp"
#include "model/json.hpp"
#include "model/panel.hpp"
#include "model/workload_names.hpp"
#include "platforms/rocm/platform.hpp"
#include "search/comparison.hpp"
#include "support/sandbox.hpp"
#include "unit/error_of.hpp"

namespace primtune::testing {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::IsSupersetOf;

Strings confirmed_cells(const std::string& name, const std::string& form) {
  const Workload workload = parse_workload(name);
  const std::uint64_t largest = workload.is_class() ? largest_for_a_class : full_size;
  return mapped(cells_of(parse_call(workload, form), Effort::confirm, largest), &Cell::name);
}

TEST(ConfirmedCells, HaveTinyCallsExtremeRunsUnalignedPointersAndAWarmCache) {
  const Strings cells = confirmed_cells("rle.i32.i32", "offset32");
  EXPECT_THAT(cells, IsSupersetOf({"2^8/2", "2^8/256", "2^8/1", "2^26/1", "2^16/32768", "2^26/32768",
                                   "2^8/16+unaligned", "2^26/16+unaligned", "2^8/16+warm", "2^22/16+warm"}));
  EXPECT_THAT(cells, Not(Contains("2^24/16+warm")));
  EXPECT_EQ(std::set(cells.begin(), cells.end()).size(), cells.size());
  EXPECT_THAT(confirmed_cells("scan.i32.sum", "exclusive.offset64"),
              IsSupersetOf({"2^8", "2^24+unaligned", "2^20+warm"}));
}

TEST(ConfirmedCells, GoThroughThrustOnlyForTheRowsThatItTakes) {
  EXPECT_THAT(confirmed_cells("native_rbk.i32.i32.sum", "offset64"), IsSupersetOf({"2^8/16+thrust", "2^26/16+thrust"}));
  EXPECT_THAT(confirmed_cells("native_rbk.any32.any32.any", "any"), Contains(HasSubstr("+thrust")));
  EXPECT_THAT(confirmed_cells("native_rbk.i32.i32.sum", "offset32"), Not(Contains(HasSubstr("thrust"))));
  EXPECT_THAT(confirmed_cells("rbk.i32.i32.sum", "offset64"), Not(Contains(HasSubstr("thrust"))));
}

TEST(ConfirmedCells, LieBetweenThePowersOfTwoOnEachStandInWhereStockHasFewWaves) {
  const Strings cells = confirmed_cells("native_scan.any32.any", "any");
  EXPECT_THAT(cells, IsSupersetOf({"3145728+array", "3145728+difference", "6291456+gather"}));
  EXPECT_THAT(cells, Not(Contains("12582912+array")));
}

TEST(ConfirmedCells, KeepTheirConditionApartFromAnExponentsSign) {
  for (const std::string runs : {"", "constant", "zipf 1.5", "zipf 1e+01"}) {
    for (const std::string condition : {"", "warm", "gather"}) {
      const Cell cell{1000, 16, 1, 2, runs, condition};
      EXPECT_EQ(nlohmann::json(cell).get<Cell>(), cell) << runs << ' ' << condition;
    }
  }
}

// Its paths are "first", "second" and "third".
Job job_of_three_calls(const std::vector<Cell>& cells) {
  const Program panel{
      .path = "first",
      .rest_of_panel = {{.path = "second", .condition = "loop"}, {.path = "third", .condition = "gather"}}};
  return {.baseline = panel, .challenger = panel, .cells = cells};
}

TEST(Panels, TimeEachCellOnItsOwnCallAndKeepTheOrder) {
  const Job job = job_of_three_calls({{.items = 1, .condition = "gather"}, {2}, {.items = 3, .condition = warm_cache}});
  Strings asked;
  const Measurement whole = measure_panel(job, [&](const Job& part) {
    asked.push_back(fmt::format("{} {} {}", part.baseline.path, part.challenger.path,
                                fmt::join(mapped(part.cells, &Cell::name), ",")));
    return Measurement{.samples = mapped(part.cells, [](const Cell& cell) { return CellSamples{cell}; })};
  });
  EXPECT_THAT(asked, ElementsAre("first first 2^1,3+warm", "third third 2^0+gather"));
  EXPECT_EQ(mapped(whole.samples, &CellSamples::cell), job.cells);
}

TEST(Panels, AreCheckedOnEveryCallAndNameTheOneThatIsWrong) {
  const Measurement whole = measure_panel(job_of_three_calls({}), [](const Job& part) {
    return part.challenger.path == "third" ? Measurement{Outcome::wrong_output, "wrong"} : Measurement{};
  });
  EXPECT_EQ(whole.outcome, Outcome::wrong_output);
  EXPECT_EQ(whole.detail, "wrong, in the call 'gather'");
}

TEST(Panels, MayLoseOnNoStandInEvenWithinTheLimit) {
  const auto objection_with = [](double on_gather) {
    return objection({.cells = {{{1000, 0, 1, 6, "", "loop"}, 1e6, 2}, {{1000, 0, 1, 6, "", "gather"}, 1e6, on_gather}},
                      .score = 1.4,
                      .low = 1.39,
                      .high = 1.41},
                     0.03)
        .value_or("");
  };
  EXPECT_EQ(objection_with(1.001), "");
  EXPECT_THAT(objection_with(0.995), HasSubstr("the stand-in 'gather' is slower"));
}

TEST(WorkloadNames, OfClassesAndIteratorsAreReadAsWritten) {
  EXPECT_EQ(class_workloads().size(), 158);
  for (const Workload& workload : class_workloads()) {
    EXPECT_TRUE(parse_workload(workload.name()).is_class()) << workload.name();
    EXPECT_TRUE(recorded_workload(workload.name()).custom->types.empty()) << workload.name();
  }
  const Workload counts = parse_workload("rbk.discarded_u8.constant_u64.sum");
  EXPECT_EQ(counts.row_name(), "rbk.discarded_i8.constant_i64.sum");
  EXPECT_EQ(counts.on_arrays().name(), "rbk.u8.u64.sum");
  EXPECT_EQ(Call::first_of(counts).jit_arguments(), "discarded<u8>, constant<u64>, sum");
  EXPECT_EQ(parse_workload("native_rbk.any8.any256.any").on_arrays().name(), "rbk.i8.i128.sum");
}

TEST(WorkloadNames, OfClassesAndIteratorsAreRefusedWhereTheyDoNotApply) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"scan.any32.any", "native_scan.any32.any"},
      {"native_scan.any32.sum", "native_scan.any32.any"},
      {"native_scan.i32.any", "Op is one of sum"},
      {"native_rle.any256.any32", "Key is one of any8, any16, any32, any64, any128."},
      {"native_rle.any32.i32", "Length is one of any32, any64."},
      {"native_reduce.any32.any", "has no native kernels"},
      {"reduce.any32.any", "did you mean reduce.i32.sum"},
      {"scan.constant_i32.sum", "scan.i32.sum"},
      {"rbk.counting_i32.i32.sum", "rbk.i32.i32.sum"},
      {"rbk.i32.discarded_i32.sum", "rbk.i32.i32.sum"},
      {"rbk.i32.constant_f32.sum", "constant_i32"},
      {"ntr.discarded_i32.i32", "ntr.i32.i32"}};
  for (const auto& each : cases) {
    EXPECT_THAT(error_of([&] { parse_workload(each.first); }), HasSubstr(each.second)) << each.first;
  }
  const Family amd = family_of(&rocm_platform(), 0);
  EXPECT_THAT(error_of([&] { parse_workload("rbk.i32.constant_i32.sum", amd); }), HasSubstr("for arrays only"));
  EXPECT_THAT(class_workloads(amd), ElementsAre());
}

TEST(WorkloadNames, ThatUsersGaveTheirOwnTypesStillMeanThose) {
  for (const std::string type : {"any", "any32", "constant_i32", "discarded_i8"}) {
    auto custom = std::make_shared<Custom>();
    custom->types = {{type, "Own", false, 12}, {"op", "Op", true, 1}};
    const std::string name = fmt::format("rbk.{0}.{0}.op", type);
    const Workload workload = parse_workload(name, {}, custom);
    EXPECT_FALSE(workload.is_class());
    EXPECT_EQ(workload.on_arrays().name(), name);
    EXPECT_EQ(parse_workload(workload.row_name(), {}, custom).name(), name);
    EXPECT_EQ(workload.layout().buffers.at(1).element_bytes, 12) << type;
    EXPECT_THAT(Call::first_of(workload).jit_arguments(), ::testing::StartsWith("primtune_user_"));
    EXPECT_FALSE(opted_in(workload, &native_opt_in()).has_value()) << type;
    EXPECT_EQ(recorded_workload(fmt::format("scan.{}.any", type)).custom->types.size(), 2) << type;
  }
}

} // namespace
} // namespace primtune::testing
