// What the library makes of a program's launches.
#include "record/on_a_made_up_gpu.hpp"

namespace primtune::testing {
namespace {

using ::testing::ElementsAre;

TEST_F(Record, CountsACallWithItsInitKernelAmongAllGpuTime) {
  json profile = profile_of(
      steps(repeat(3, scan(1 << 20, 10'000)), scan(1000, 2000), another_kernel(60'000), step("copy", {{"ns", 8000}})));
  ASSERT_THAT(titles_in(profile), ElementsAre("scan.i32.sum"));
  json& call = profile["calls"][0];
  EXPECT_THAT(sizes_of(call), ElementsAre("1048576 x3 30000", "1000 x1 2000"));
  EXPECT_EQ(call["calls"], 4);
  EXPECT_DOUBLE_EQ(call["share"], 0.32);
  EXPECT_EQ(call["forms"], json{"inclusive.offset32"});
  EXPECT_EQ(call["sizes"][0]["took"], "stock");
  EXPECT_EQ(profile["transfer_ns"], 8000);
  EXPECT_EQ(profile["processes_cut_short"], 0);
  const double bytes = 8.0 * ((3 << 20) + 1000);
  EXPECT_NEAR(call["of_copy"], bytes / 32e-6 / profile["copy_rate"].get<double>(), 1e-9);
}

TEST_F(Record, ReadsEveryWayToLaunch) {
  json script = steps(with(scan(100, 2000, "d"), {{"is_function", true}}));
  for (const char* how : {"packed", "extended", "per thread", "extended per thread"}) {
    script.push_back(with(scan(5000, 2000), {{"how", how}}));
  }
  script.push_back(with(scan(5000, 2000), {{"is_nameless", true}}));
  script.push_back(with(scan(777, 2000), {{"fails", true}}));
  json profile = profile_of(script);
  ASSERT_THAT(titles_in(profile), ElementsAre("scan.i32.sum", "scan.f64.sum"));
  EXPECT_THAT(sizes_of(profile["calls"][0]), ElementsAre("5000 x5 10000"));
  EXPECT_THAT(sizes_of(profile["calls"][1]), ElementsAre("100 x1 2000"));
}

TEST_F(Record, KeepsThreadsApartThoughTheyShareAnInitKernel) {
  json slow_start = scan(2000, 3000, "f");
  slow_start[0]["ns"] = 7000;
  json profile =
      profile_of(step("threads", {{"steps", steps(repeat(3000, scan(1000, 2000)), repeat(3000, slow_start))}}));
  ASSERT_THAT(titles_in(profile), ElementsAre("scan.f32.sum", "scan.i32.sum"));
  EXPECT_THAT(sizes_of(profile["calls"][0]), ElementsAre("2000 x3000 27000000"));
  EXPECT_THAT(sizes_of(profile["calls"][1]), ElementsAre("1000 x3000 6000000"));
}

TEST_F(Record, CountsAnInitKernelThatEndedBeforeItsCallWasLaunched) {
  const json call = scan(1000, 5000);
  EXPECT_THAT(sizes_of(profile_of(steps(call[0], step("wait"), call[1]))["calls"][0]), ElementsAre("1000 x1 5000"));
}

TEST_F(Record, FollowsChildProcessesAndCountsAForkOnce) {
  const json work = steps(step("start"), scan(1000, 2000), step("fork", {{"steps", steps()}}));
  const Strings first = program(steps(step("fork", {{"steps", work}}), work), "first");
  const Strings second = program(work, "second");
  ASSERT_TRUE(exits(record({"--json", "-o", "out", "--", "sh", "-c", R"("$0" first && cd / && "$0" "$1")", first[0],
                            path(second[1])}),
                    0));
  json profile = json::parse(read_file(path("out")));
  EXPECT_EQ(profile["processes"], 3);
  EXPECT_THAT(sizes_of(profile["calls"][0]), ElementsAre("1000 x3 6000"));
}

TEST_F(Record, KeepsWhatAProcessDidBeforeItLeftWithoutItsExitHandlers) {
  const Ran ran = record_script(steps(scan(1000, 2000), step("sleep", {{"ms", 1000}}), step("leave at once")));
  ASSERT_TRUE(exits(ran, 0));
  EXPECT_THAT(ran.out, HasSubstr("scan.i32.sum"));
  EXPECT_THAT(ran.out, HasSubstr("1 process(es) were killed, skipped their exit handlers"));
}

TEST_F(Record, SaysHowManyKernelsNeverEnded) {
  EXPECT_THAT(record_script(steps(scan(1000, 2000), another_kernel(0))).out,
              HasSubstr("1 kernels and copies are left out"));
}

TEST_F(Record, CountsEachReplayOfAGraphAtTheSizeThatItThenHad) {
  const json replay = step("replay");
  json profile = profile_of(
      steps(capture("inner", scan(1000, 2000, "f")),
            capture("first", steps(step("nest", {{"graph", "inner"}}), another_kernel(500), scan(50'000, 3000))),
            capture("second", steps(step("nest", {{"graph", "inner"}}), another_kernel(500), scan(70'000, 4000))),
            step("instantiate", {{"graph", "first"}}), repeat(7, replay), step("update", {{"graph", "second"}}),
            repeat(3, replay), step("update last node", {{"graph", "first"}, {"to", scan(90'000, 5000)[1]}}), replay));
  ASSERT_THAT(titles_in(profile), ElementsAre("scan.i32.sum", "scan.f32.sum"));
  EXPECT_THAT(sizes_of(profile["calls"][0]), ElementsAre("50000 x7 21000", "70000 x3 12000", "90000 x1 5000"));
  EXPECT_THAT(sizes_of(profile["calls"][1]), ElementsAre("1000 x11 22000"));
}

TEST_F(Record, TellsApartAGraphsCallsOfOneKernelAndGrid) {
  json profile = profile_of(steps(capture("graph", steps(scan(100, 2000), scan(3000, 9000))),
                                  step("instantiate", {{"graph", "graph"}}), repeat(2, step("replay"))));
  EXPECT_THAT(sizes_of(profile["calls"][0]), ElementsAre("3000 x2 18000", "100 x2 4000"));
}

TEST_F(Record, JoinsThePassesOfSortsAndReductions) {
  const auto pass = [](const char* alternate, std::uint32_t bit, std::uint32_t bits) {
    return launch(kernel_with({"DeviceSegmentedRadixSortKernel", alternate}), 10'000, 10,
                  {{4, address("offsets")}, {5, address("offsets", 4)}, {7, word(bit)}, {8, word(bits)}}, 1000);
  };
  const json last_pass = launch(kernel_with({"DeviceReduceSingleTileKernel", "EPfS"}), 500, 6, {{2, word(660)}});
  json profile =
      profile_of(steps(array_of("offsets", multiples(500, 1001)),
                       repeat(2, steps(pass("ELb1E", 0, 5), pass("ELb0E", 5, 6), pass("ELb0E", 11, 6))),
                       repeat(2, steps(launch(kernel_with({"RadixSortHistogram"}), 4000, 6, {{2, word(1 << 20)}}),
                                       launch(kernel_with({"RadixSortExclusiveSum"}), 1000, 1),
                                       repeat(4, launch(kernel_with({"Onesweep"}), 5000, 12)))),
                       launch(kernel_with({"18DeviceReduceKernel"}), 7500, 6, {{2, word(1 << 22)}}), last_pass,
                       launch(kernel_with({"DeviceReduceSingleTileKernel", "EPKf"}), 700, 6, {{2, word(100)}})));
  ASSERT_THAT(titles_in(profile), ElementsAre("segsort.f32.i64", "cub::DeviceRadixSort of f32", "reduce.f32.sum",
                                              "cub::DeviceReduce (one block) of f32"));
  EXPECT_THAT(sizes_of(profile["calls"][0]), ElementsAre("500000 x2 60000"));
  EXPECT_THAT(sizes_of(profile["calls"][1]), ElementsAre("1048576 x2 50000"));
  EXPECT_THAT(sizes_of(profile["calls"][2]), ElementsAre("4194304 x1 8000"));
  EXPECT_THAT(sizes_of(profile["calls"][3]), ElementsAre("100 x1 700"));
  EXPECT_EQ(profile["calls"][1]["is_tuned"], false);
}

TEST_F(Record, ReadsThrustsOwnKernel) {
  json profile = profile_of(steps(
      array_of("keys", multiples(1, 100), 10), launch(kernel_with({"InitAgent"}), 1000, 3),
      launch(kernel_with({"ReduceByKeyAgent"}), 4000, 10, {{0, address("keys")}, {8, word(1000)}, {9, word(1)}})));
  ASSERT_THAT(titles_in(profile), ElementsAre("rbk.i32.f32.sum (thrust::reduce_by_key)"));
  EXPECT_THAT(sizes_of(profile["calls"][0]), ElementsAre("1000 x1 5000"));
  EXPECT_EQ(profile["calls"][0]["sizes"][0]["lengths"]["mean"], 10);
}

// Its tile has 5,120 items, and its job has `padding` behind the count.
json native_encode(std::uint32_t items, std::uint32_t padding) {
  json job = words({0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, items, padding});
  job["array"] = "keys";
  const std::string kernel = kernel_with({"RunLengths", "PolicyILi256ELi20ELi1E"});
  const std::uint32_t tiles = ((items - 1) / 5120) + 1;
  return with(
      steps(launch(kernel, 1000, 3, {{0, job}, {2, words({tiles, 0})}}), launch(kernel, 4000, 3, {{0, job}}, tiles)),
      {{"how", "extended"}});
}

TEST_F(Record, CountsANativeCallOnceAndWithTheSizesThatItsRowLeavesToStock) {
  const json keys = array_of("keys", multiples(1, 10'000), 10);
  json profile = profile_of(steps(keys, repeat(2, native_encode(100'000, 0x7ffd)), encode("keys", 50, 2000)));
  ASSERT_THAT(titles_in(profile), ElementsAre("rle.i32.i32"));
  json& call = profile["calls"][0];
  EXPECT_THAT(sizes_of(call), ElementsAre("100000 x2 10000", "50 x1 2000"));
  EXPECT_EQ(call["sizes"][0]["took"], "native");
  EXPECT_EQ(call["sizes"][1]["took"], "stock");
  EXPECT_NEAR(call["sizes"][0]["lengths"]["mean"], 10, 0.01);
}

TEST_F(Record, LeavesACountUnknownWherePaddingCouldBeIt) {
  json profile = profile_of(steps(array_of("keys", {1}, 1000), native_encode(1000, 77)));
  ASSERT_THAT(titles_in(profile), ElementsAre("rle.i32.i32"));
  EXPECT_THAT(sizes_of(profile["calls"][0]), ElementsAre("? x1 5000"));
}

TEST_F(Record, LeavesACountUnknownWhereAKernelHasOtherParameters) {
  json profile = profile_of(launch(kernel_with({"16DeviceScanKernel"}), 3000, 9, {{6, word(1000)}}));
  EXPECT_THAT(sizes_of(profile["calls"][0]), ElementsAre("? x1 3000"));
  EXPECT_FALSE(saved_workloads()[0].contains("sizes"));
}

TEST_F(Record, SamplesRarelyNeverInACaptureAndDoesNotCountItsOwnCopies) {
  const json call = with(encode("keys", 160'000, 5000), {{"how", "per thread"}});
  json profile = profile_of(steps(array_of("keys", multiples(1, 10'000), 16), capture("graph", call),
                                  step("print facts"), repeat(1000, call), step("print facts")));
  EXPECT_EQ(facts_.at(0)["copies"], 0);
  // There are four windows, at calls 1, 4, 16, 64 and 256.
  EXPECT_EQ(facts_.at(1)["copies"], 20);
  EXPECT_EQ(facts_.at(1)["rules_broken"], 0);
  EXPECT_EQ(facts_.at(1)["copied_in_threads_stream"], true);
  EXPECT_EQ(profile["transfer_ns"], 0);
  EXPECT_EQ(saved_workloads()[0]["runs"],
            json::parse(R"([{"distribution": "constant", "length": 16, "weight": 100}])"));
}

TEST_F(Record, KeepsKeysOnlyWhenAsked) {
  const json script = steps(array_of("keys", {0x54455243, 0x45534553}, 500), encode("keys", 1000, 5000));
  const auto files_with_keys = [&] {
    return std::ranges::count_if(tree(""), [](const auto& file) { return occurrences(file.second, "CRETCRET") != 0; });
  };
  ASSERT_TRUE(exits(record_script(script), 0));
  EXPECT_EQ(files_with_keys(), 0);
  ASSERT_TRUE(exits(record_script(script, {"--keep-keys", "--save", "mine.json"}), 0));
  EXPECT_EQ(files_with_keys(), 1);
  EXPECT_EQ(fs::file_size(path("mine.rle.i32.i32.keys")), 4000);
  const Ran listed = primtune({"list", "--workloads", "mine.json"});
  EXPECT_TRUE(exits(listed, 0));
  EXPECT_THAT(listed.out, HasSubstr("mine.rle.i32.i32.keys"));
}

TEST_F(Record, TakesNoMoreMemoryForALongerRun) {
  use_plain_programs();
  // A launch that fails or is captured is never reported on, and must be forgotten too.
  const json round = steps(scan(1000, 2000), with(scan(1000, 2000), {{"fails", true}}));
  json profile =
      profile_of(steps(repeat(35'000, round), step("print facts"), repeat(35'000, round), step("print facts")));
  EXPECT_THAT(sizes_of(profile["calls"][0]), ElementsAre("1000 x70000 140000000"));
  EXPECT_LT(facts_.at(1)["peak_kib"].get<int>() - facts_.at(0)["peak_kib"].get<int>(), 3000);
}

TEST_F(Record, GathersManySizesIntoFewRanges) {
  json script = steps();
  const json call = scan(1, 2000)[1];
  for (std::uint32_t items = 1024; items < 4096; items += 2) {
    script.push_back(call);
    script.back()["arguments"][6] = word(items);
  }
  json profile = profile_of(script);
  EXPECT_EQ(profile["calls"][0]["calls"], 1536);
  EXPECT_EQ(profile["calls"][0]["sizes"].size(), 16);
  EXPECT_EQ(profile["calls"][0]["sizes"][0]["least"], 2048);
  EXPECT_EQ(profile["calls"][0]["sizes"][0]["most"], 2302);
  EXPECT_EQ(saved_workloads()[0]["sizes"].size(), 8);
}

} // namespace
} // namespace primtune::testing
