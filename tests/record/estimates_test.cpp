// What `primtune record` says is to be gained, and the workload file that it writes.
#include "record/on_a_made_up_gpu.hpp"

namespace primtune::testing {
namespace {

using ::testing::ElementsAre;

const MadeUpRow scan_row{"scan.i32.sum", "inclusive.offset32", "128 7 direct default warp_scans none 0 450 direct"};

// Its speed-up is `small` up to 2^20 items, and `large` from 2^24.
Results results_for(const MadeUpRow& row, double small, double large, LibraryVersion library = {3, 0, 1}) {
  Results results = made_up_results({row}, {90}, library);
  Samples& samples = results.decisions.at(0).comparison;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    samples[i] = made_up_samples(samples[i].cell.items <= 1 << 20 ? small : large).at(i);
  }
  return results;
}

std::string last_line_of(const Ran& ran) { return split(trim(ran.out), '\n').back(); }

TEST_F(Record, EstimatesTheSavingAtEachSize) {
  Results results = results_for(scan_row, 1.25, 5);
  results.decisions.push_back(results_for(made_up_class_row("scan.any32.any"), 10, 10).decisions.at(0));
  write_results(path("results.json"), {results});
  // 2^22 is half-way between two measured sizes, 2^30 beyond the largest, and 1,000 below the smallest.
  const json script = steps(scan(1 << 20, 100'000), scan(1 << 22, 100'000), scan(1 << 30, 100'000), scan(1000, 100'000),
                            another_kernel(600'000));
  json profile = profile_of(script);
  json& call = profile["calls"][0];
  EXPECT_EQ(call["default"]["status"], "reached");
  EXPECT_NEAR(call["default"]["estimated_saving_ns"], 20'000 + 60'000 + 80'000, 100);
  EXPECT_EQ(call["default"]["unjudged_ns"], 100'000);
  // An exact row comes ahead of a class row.
  EXPECT_EQ(call["native"]["row"], "scan.i32.sum");
  const Ran ran = record_script(steps(script, scan(1 << 24, 1'000'000, "f")));
  EXPECT_THAT(ran.out, HasSubstr("No saving is counted on 5.0% of the GPU time"));
  EXPECT_EQ(last_line_of(ran), "CCCL's calls take 70.0% of the GPU time, and those that primtune tunes 70.0%. "
                               "Estimate: the rows would save 8.0% of it, or 53.0% with PRIMTUNE_NATIVE.");
}

TEST_F(Record, CountsNoSavingWhereARowLeavesTheSizeToStock) {
  MadeUpRow row = scan_row;
  row.from = 1 << 22;
  write_results(path("results.json"), {results_for(row, 2, 2)});
  json call = profile_of(steps(scan(1 << 21, 70'000), scan(1 << 24, 100'000)))["calls"][0];
  EXPECT_NEAR(call["default"]["estimated_saving_ns"], 50'000, 100);
  EXPECT_EQ(call["default"]["unjudged_ns"], 0);
}

TEST_F(Record, CountsNoSavingOnACallThatTookItsRow) {
  const json tuned =
      launch(kernel_with({"DeviceScanKernel", "primtune"}, "prefixed_rows_3.0.txt"), 50'000, 7, {{6, word(1 << 24)}});
  json before = profile_of(tuned)["calls"][0];
  write_results(path("results.json"), {results_for({before["workload"], before["forms"][0], scan_row.values}, 2, 2)});
  json call = profile_of(tuned)["calls"][0];
  EXPECT_EQ(call["sizes"][0]["took"], "policy");
  EXPECT_EQ(call["default"]["row"], call["workload"]);
  EXPECT_EQ(call["default"]["estimated_saving_ns"], 0);
}

TEST_F(Record, KeepsRowsOfAnotherVersionOutOfTheLastLine) {
  write_results(path("results.json"), {results_for(scan_row, 2, 2, {3, 5, 0})});
  const Ran ran = record_script(scan(1 << 24, 100'000));
  EXPECT_THAT(ran.out, HasSubstr("(50.0 us)"));
  EXPECT_THAT(ran.out, HasSubstr("they would save a further 50.0%"));
  EXPECT_THAT(last_line_of(ran), HasSubstr("as they are, the rows would save nothing"));
}

TEST_F(Record, SaysSoWhereNothingIsToBeGained) {
  EXPECT_EQ(last_line_of(record_script(another_kernel(1000))),
            "No call of CCCL was seen, so primtune would save nothing.");
  const json sort = launch(kernel_with({"RadixSortSingleTile"}), 1000, 8, {{4, word(300)}});
  const Ran ran = record_script(steps(sort, another_kernel(3000)));
  EXPECT_THAT(ran.out, HasSubstr("cub::DeviceRadixSort of f32  25.0%  1      300\n"));
  EXPECT_EQ(last_line_of(ran),
            "CCCL's calls take 25.0% of the GPU time. primtune tunes none of them, and would save nothing.");
}

TEST_F(Record, WritesWorkloadsThatAreTunedAsTheyAre) {
  const json segments = launch(kernel_with({"DeviceSegmentedReduceKernel"}), 9000, 6,
                               {{2, address("offsets")}, {3, address("offsets", 4)}}, 50'000);
  // Written as bare numbers, the first two sizes would be refused as a 16,384 that its comma has split.
  ASSERT_TRUE(exits(record_script(steps(scan(16, 2000), scan(384, 2000), repeat(4, scan(1 << 20, 25'000)),
                                        scan(1U << 31U, 50'000), array_of("offsets", multiples(20, 50'001)), segments)),
                    0));
  EXPECT_EQ(saved_workloads(), json::parse(R"([
    {"name": "scan.i32.sum", "forms": ["inclusive.offset32"],
     "sizes": [{"items": 16, "weight": 2}, {"items": 384, "weight": 2}, {"items": 1048576, "weight": 100},
               {"items": 1073741824, "weight": 50}]},
    {"name": "segreduce.f32.sum", "forms": ["offset32"], "sizes": [{"items": 1000000, "weight": 100}],
     "segments": [{"distribution": "constant", "length": 20, "weight": 100}]}])"));
  const Ran tuned = fake({"--workloads", "recorded.json",   "--search", "grid",
                          "--only",      "scan.*",          "--set",    "threads=128",
                          "--set",       "items=19",        "--set",    "load=direct",
                          "--set",       "store=direct",    "--set",    "modifier=default",
                          "--set",       "scan=warp_scans", "--set",    "delay=none",
                          "--set",       "delay_ns=0",      "--set",    "l2_ns=450"});
  EXPECT_TRUE(exits(tuned, 0));
  EXPECT_THAT(tuned.out, HasSubstr("scan.i32.sum"));
}

TEST_F(Record, ListsACallThatNoWorkloadNamesWithItsSizes) {
  const std::string with_lambda = kernel_with({"16DeviceScanKernel", "Ul"}, "3.2.txt");
  json profile = profile_of(steps(scan(1000, 2000), launch(with_lambda, 9000, 7, {{6, word(4242)}})));
  EXPECT_THAT(titles_in(profile), ElementsAre(HasSubstr("lambda"), "scan.i32.sum"));
  json skipped = json::parse(read_file(path("recorded.json")))["skipped"][0];
  EXPECT_EQ(skipped["reason"], "The operator is a lambda.");
  EXPECT_EQ(skipped["sizes"][0]["items"], 4242);
}

} // namespace
} // namespace primtune::testing
