// primtune_bench with the fakes as its workers.
#include "support/made_up.hpp"
#include "support/sandbox.hpp"

#include "platforms/cuda/toolkit.hpp"

#include <nlohmann/json.hpp>

namespace primtune::testing {
namespace {

using ::testing::ContainsRegex;

// With 19 items it is the fake GPU's best policy, and 1.249 times as fast as stock.
MadeUpRow made_up_winner(const std::string& workload, int items = 19, const std::string& offset = "offset32") {
  const std::string values = "256 " + std::to_string(items) + " direct default raking none 0 900";
  if (workload.starts_with("scan")) {
    return {workload, "inclusive." + offset, values + " direct"};
  }
  return {workload, offset, values};
}

class Benchmarks : public Sandbox {
protected:
  // For the workloads in `stock`, the decision is that stock stays.
  void write(const std::string& file, const std::vector<MadeUpRow>& rows, const Strings& stock = {}) const {
    Results results = made_up_results(rows, {90}, find_toolkit(std::nullopt).cccl.version);
    for (Decision& decision : results.decisions) {
      decision.is_row = std::ranges::count(stock, decision.workload) == 0;
    }
    write_results(path(file), {results});
  }

  [[nodiscard]] Ran bench(const std::string& words, const std::string& fake = "{}") const {
    return run(Strings{"env", "PRIMTUNE_FAKE=" + fake, build_path("tests/primtune_bench"), "--workers",
                       build_path("tests/primtune_on_fakes"), "--cache", "fake-cache", "--benchmark_out=out.json"} +
               split("--results a.json " + words, ' '));
  }

  [[nodiscard]] nlohmann::json reported(const std::string& name) const {
    const auto report = nlohmann::json::parse(read_file(path("out.json")));
    for (const auto& entry : report.at("benchmarks")) {
      if (entry.at("name").get<std::string>().starts_with(name + "/")) {
        return entry;
      }
    }
    throw std::runtime_error("no benchmark " + name);
  }
};

TEST_F(Benchmarks, TimeARowWithItsCrossoverAndLeaveClassRowsOut) {
  MadeUpRow late = made_up_winner("scan.i32.sum");
  late.from = 1 << 20;
  write("a.json", {late, made_up_class_row("scan.any32.any")});
  const Ran ran = bench("--benchmark_filter=^api/", R"({"noise": 0})");
  ASSERT_TRUE(exits(ran, 0));
  EXPECT_NEAR(reported("api/scan.i32.sum/inclusive.offset32/2^16/tuned").at("speedup"), 1, 0.001);
  EXPECT_NEAR(reported("api/scan.i32.sum/inclusive.offset32/2^20/tuned").at("speedup"), 1.249, 0.001);
  EXPECT_THAT(ran.out, HasSubstr("1 of 1 rows timed"));
}

TEST_F(Benchmarks, ReportACellThatTookFewerSamplesThanPlanned) {
  write("a.json", {made_up_winner("scan.i32.sum")});
  ASSERT_TRUE(exits(bench("--benchmark_filter=^api/", R"({"noise": 0, "is_lopsided": true})"), 0));
  EXPECT_NEAR(reported("api/scan.i32.sum/inclusive.offset32/2^28/tuned").at("real_time"),
              0.8 * (8 + (full_size / 300e3)), 2);
}

TEST_F(Benchmarks, ReportBothSidesAndTheMeanOfEachGroup) {
  write("a.json", {made_up_winner("scan.f32.std_plus"), made_up_winner("rle.i32.i64"), made_up_winner("scan.i64.sum"),
                   made_up_winner("scan.i32.sum", 19, "offset64")});
  const Ran ran = bench("--benchmark_filter=^api/ --jobs 2", R"({"noise": 0})");
  ASSERT_TRUE(exits(ran, 0));
  // 1.249 to the powers of 2/10 and 1/30: the row of a later form does not count.
  EXPECT_THAT(ran.out, HasSubstr("no sm_90 policy: 1.046x over 10 workloads, 2 with a row\n"));
  EXPECT_THAT(ran.out, HasSubstr("an sm_90 policy: 1.007x over 30 workloads, 1 with a row\n"));
  EXPECT_THAT(ran.out, HasSubstr("weighted sizes: 0 of 24 cells"));
  EXPECT_THAT(ran.out, HasSubstr("never timed: 0 of 120 cells"));
  EXPECT_THAT(ran.err, HasSubstr("building 4 libraries"));

  const auto stock = reported("api/rle.i32.i64/offset32/2^28/16/stock");
  const auto tuned = reported("api/rle.i32.i64/offset32/2^28/16/tuned");
  const double stock_us = 8 + (full_size / 300e3);
  const double tuned_rate = 8e6 * full_size / (0.8 * stock_us);
  EXPECT_NEAR(stock.at("real_time"), stock_us, 1);
  EXPECT_NEAR(tuned.at("bytes_per_second"), tuned_rate, tuned_rate / 1000);
  EXPECT_NEAR(tuned.at("share_of_copy"), tuned_rate / 3e12, 0.001);
}

TEST_F(Benchmarks, ListRowsOutsideTheStandardSuiteOneByOne) {
  write("a.json", {made_up_winner("rle.i32.i64"), made_up_winner("ubk.i32.i64")});
  const Ran ran = bench("--benchmark_filter=^api/ --only ubk.*", R"({"noise": 0})");
  ASSERT_TRUE(exits(ran, 0));
  EXPECT_THAT(ran.out, ContainsRegex("ubk.i32.i64 +offset32 +1.249x +1.25x +1.25x +1.25x +1.25x"));
  EXPECT_THAT(ran.out, Not(HasSubstr("sm_90 policy")));
}

TEST_F(Benchmarks, PutNativeRowsBesideThePlainOnes) {
  const std::string kernel = "threads=128 items=32 steps=1 entry_bytes=32 first_pause_ns=0 pause_ns=200";
  write("a.json",
        {made_up_winner("rle.i8.i32"),
         {"native_rle.i8.i32", "offset32", kernel},
         made_up_winner("rle.i16.i32"),
         made_up_winner("rle.i32.i32"),
         {"native_rle.i32.i32", "offset32", kernel}},
        {"rle.i32.i32", "native_rle.i32.i32"});
  const Ran ran = bench("--benchmark_filter=^api/ --chart chart.svg", R"({"noise": 0})");
  ASSERT_TRUE(exits(ran, 0));
  // The fake's native kernel streams at 2 / (1 + 1000 / 4096) times the rate of stock.
  EXPECT_THAT(ran.out, ContainsRegex("rle, 8-bit +1 .* 1.25x 1.61x +79% 99% 127%"));
  EXPECT_THAT(ran.out, ContainsRegex("rle, 16-bit +1 .* 1.25x 1.25x +79% 99% 99%"));
  EXPECT_THAT(ran.out, ContainsRegex("rle, 32-bit +1 .* 1.00x 1.00x +79% 79% 79%"));
  EXPECT_THAT(ran.out, HasSubstr("3 of 3 rows timed"));
  EXPECT_THAT(ran.out, HasSubstr("PRIMTUNE_NATIVE, over the limit at the weighted sizes: 0 of 12 cells"));
  EXPECT_THAT(read_file(path("chart.svg")), HasSubstr(">1.61×</text>"));
}

TEST_F(Benchmarks, ListAPolicyThatHurtsSmallInputs) {
  write("a.json", {made_up_winner("scan.i32.sum")});
  const Ran ran = bench("--benchmark_filter=^api/", R"({"hurts_small_inputs": true, "noise": 0})");
  ASSERT_TRUE(exits(ran, 0));
  EXPECT_THAT(ran.out, HasSubstr("weighted sizes: 1 of 4 cells"));
  EXPECT_THAT(ran.out, HasSubstr("never timed: 1 of 20 cells"));
  EXPECT_THAT(ran.out, ContainsRegex(R"(scan.i32.sum +inclusive.offset32 +2\^16 +8.2 us +20.1% \(1.6. us\))"));
  EXPECT_THAT(ran.out, ContainsRegex("scan.i32.sum +inclusive.offset32 +81921 +8.3 us +20.1%"));
}

TEST_F(Benchmarks, ClearCellsThatLookSlowByChance) {
  write("a.json", {made_up_winner("rle.i32.i32"), made_up_winner("rle.i64.i32"), made_up_winner("rle.i16.i32")});
  const Ran ran = bench("--benchmark_filter=^api/ --jobs 2", R"({"best_gain": 0, "noise": 0.035})");
  ASSERT_TRUE(exits(ran, 0));
  EXPECT_THAT(ran.out, ContainsRegex(R"(never timed: 0 of 180 cells \([1-9][0-9]* were measured again\))"));
}

TEST_F(Benchmarks, TimeTheWinnersOfTwoFilesSideBySide) {
  write("a.json", {made_up_winner("scan.i8.sum"), made_up_winner("scan.i16.sum"), made_up_winner("scan.i32.sum"),
                   made_up_winner("scan.i64.sum"), made_up_winner("scan.f32.sum")});
  write("b.json",
        {made_up_winner("scan.i8.sum"), made_up_winner("scan.i16.sum", 20), made_up_winner("scan.i32.sum", 15),
         made_up_winner("scan.i64.sum")},
        {"scan.i64.sum"});
  const Ran ran =
      bench("--benchmark_filter=^versus/ --versus a.json b.json --versus b.json a.json --jobs 2", R"({"noise": 0})");
  ASSERT_TRUE(exits(ran, 0));
  EXPECT_THAT(ran.out, HasSubstr("a.json against b.json: 2 of 4 within 2%; the first is faster in 2, the second in 0"));
  EXPECT_THAT(ran.out, HasSubstr("b.json against a.json: 2 of 4 within 2%; the first is faster in 0, the second in 2"));
  EXPECT_THAT(ran.out, ContainsRegex("scan.i8.sum +1.000x [^\n]* same policy"));
  EXPECT_THAT(ran.out, ContainsRegex("scan.i64.sum +1.249x [^\n]* second is stock"));
  EXPECT_THAT(ran.out, Not(HasSubstr("Speed against stock")));
}

TEST_F(Benchmarks, FailOnAWrongRowAndStillTimeTheOthers) {
  write("a.json", {made_up_winner("scan.i32.sum", 18), made_up_winner("scan.i64.sum")});
  const Ran ran = bench("--benchmark_filter=^api/ --only scan.i32.sum --only scan.u64.sum --jobs 2",
                        R"({"wrong_output": "items=18", "noise": 0})");
  EXPECT_TRUE(exits(ran, 1));
  EXPECT_THAT(ran.err, ContainsRegex("scan.i32.sum inclusive.offset32 [^\n]*: wrong"));
  EXPECT_THAT(ran.out, HasSubstr("1.249x over 1 workloads, 1 with a row; 1 left out, not timed"));
}

TEST_F(Benchmarks, SkipOnlyWhatNeedsAGpu) {
  write("a.json", {made_up_winner("scan.i32.sum")});
  fs::create_directory_symlink(source_path("db"), path("db"));
  const Ran ran = bench("--benchmark_filter=api|jit|compare --benchmark_min_time=0.01", R"({"arch": 0})");
  ASSERT_TRUE(exits(ran, 0));
  EXPECT_THAT(ran.out, HasSubstr("skipped: no GPU was found"));
  EXPECT_EQ(reported("cost/jit_build").at("iterations"), 8);
  EXPECT_GT(reported("cost/compare").at("cells"), 0);
}

TEST_F(Benchmarks, RateTheNvccBaselineApartFromTheUsersCache) {
  write("a.json", {made_up_winner("scan.i32.sum")});
  ASSERT_TRUE(exits(bench("--benchmark_filter=nvcc_per_variant --nvcc-variants 3 --jobs 2"), 0));
  EXPECT_FALSE(fs::exists(path("fake-cache")));
  const auto baseline = reported("cost/nvcc_per_variant");
  EXPECT_NEAR(baseline.at("variants_per_second").get<double>() * baseline.at("real_time").get<double>(), 3000, 1);
}

TEST_F(Benchmarks, RefuseBadOptions) {
  write("a.json", {made_up_winner("scan.i32.sum")});
  for (const auto& [words, message] :
       std::map<std::string, std::string>{{"--versus a.json", "takes two files"},
                                          {"--versus a.json absent.json", "absent.json"},
                                          {"--only scan.i33.sum", "did you mean"},
                                          {"--jobs 0", "--jobs"},
                                          {"--result a.json", "--result"},
                                          {"--benchmark_filtr=api", "--benchmark_filtr"},
                                          {"--benchmark_filter=nothing", "selects nothing"}}) {
    const Ran ran = bench(words);
    EXPECT_TRUE(exits(ran, 2)) << words;
    EXPECT_THAT(ran.err, HasSubstr(message));
  }
}

} // namespace
} // namespace primtune::testing
