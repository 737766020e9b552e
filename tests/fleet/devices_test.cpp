#include "fleet/replaying.hpp"

namespace primtune::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::Pair;

class Devices : public Replaying {
protected:
  using Uuids = std::set<std::string>;

  // One policy, for each of two workloads that are not related.
  static Strings brief() {
    return split("--only rle.i16.i32 --only rle.i32.i32 --jobs 2 --search grid --set threads=256 --set items=19 "
                 "--set load=direct --set modifier=default --set scan=raking --set delay=none --set l2_ns=900",
                 ' ');
  }

  [[nodiscard]] Ran with(const Strings& environment, const Strings& words, const std::string& settings) const {
    return run(Strings{"env", "-u", "CUDA_VISIBLE_DEVICES", "-u", "HIP_VISIBLE_DEVICES"} + environment +
               on_fakes(words, settings));
  }

  [[nodiscard]] std::map<std::string, Uuids> gpus_by_workload() const {
    std::map<std::string, Uuids> gpus;
    for (const auto& [provenance, trials, decisions] : everything("primtune.db")) {
      for (const Trial& trial : trials) {
        gpus[trial.workload].insert(provenance.uuid);
      }
      for (const Decision& decision : decisions) {
        gpus[decision.workload].insert(provenance.uuid);
      }
    }
    return gpus;
  }

  void expect_refusal(const Strings& words, const std::string& settings, int status, const std::string& text) const {
    const Ran ran = with({}, words, settings);
    EXPECT_TRUE(exits(ran, status));
    EXPECT_THAT(ran.err, HasSubstr(text));
    EXPECT_FALSE(fs::exists(path("primtune.db")));
  }
};

TEST_F(Devices, TwoGpusMeasureAtOnceAndGiveTheResultsOfOne) {
  ASSERT_NO_FATAL_FAILURE(tune_whole());
  ASSERT_TRUE(exits(with({}, search() + Strings{"--device", "0,1"}, replayed(R"("gpus": 2, "gpus_to_meet": 2)")), 0));
  EXPECT_TRUE(tree("generated") == tree("whole"));
  EXPECT_EQ(trials("primtune.db"), trials("whole.db"));
  EXPECT_THAT(gpus_by_workload(), ElementsAre(Pair("rle.f16.i32", Uuids{"0"}), Pair("rle.f32.i32", Uuids{"1"}),
                                              Pair("rle.i16.i32", Uuids{"0"}), Pair("rle.i32.i32", Uuids{"1"})));
}

TEST_F(Devices, AllIsThoseThatAreVisibleAndOneMayGoIdle) {
  const Ran ran = with({"CUDA_VISIBLE_DEVICES=5,2,7"}, brief() + Strings{"--device", "all"}, R"({"gpus": 8})");
  ASSERT_TRUE(exits(ran, 0));
  EXPECT_THAT(ran.err, HasSubstr("GPU 2: nothing to do"));
  EXPECT_THAT(gpus_by_workload(), ElementsAre(Pair("rle.i16.i32", Uuids{"5"}), Pair("rle.i32.i32", Uuids{"2"})));
}

TEST_F(Devices, ANumberCountsAmongTheVisible) {
  const Ran beyond = with({"CUDA_VISIBLE_DEVICES=5,2"}, brief() + Strings{"--device", "5"}, R"({"gpus": 8})");
  EXPECT_TRUE(exits(beyond, 3));
  EXPECT_THAT(beyond.err, HasSubstr("there is no GPU 5: CUDA sees 2 under CUDA_VISIBLE_DEVICES=5,2"));
  ASSERT_TRUE(exits(with({"CUDA_VISIBLE_DEVICES=5,2"}, brief() + Strings{"--device", "1"}, R"({"gpus": 8})"), 0));
  EXPECT_THAT(gpus_by_workload(), ElementsAre(Pair("rle.i16.i32", Uuids{"2"}), Pair("rle.i32.i32", Uuids{"2"})));
}

TEST_F(Devices, WithoutTheOptionOnlyTheFirstIsUsed) {
  const Ran ran = with({}, brief(), R"({"gpus": 2})");
  ASSERT_TRUE(exits(ran, 0));
  EXPECT_THAT(ran.err, Not(HasSubstr("GPU 0")));
  EXPECT_THAT(gpus_by_workload(), ElementsAre(Pair("rle.i16.i32", Uuids{"0"}), Pair("rle.i32.i32", Uuids{"0"})));
}

TEST_F(Devices, AFaultNamesItsGpuAndTheWorkloadResumesThere) {
  const Ran broken = with({}, brief() + Strings{"--device", "0,1"},
                          R"({"gpus": 2, "last_gpu": "{\"out_of_memory\": \"stock nvcc\"}"})");
  ASSERT_TRUE(exits(broken, 3));
  EXPECT_THAT(broken.err, HasSubstr("primtune: GPU 1: the GPU has no room"));
  // The first one goes on alone, so that the other would be the first to be given out.
  Strings first_alone = brief();
  first_alone.erase(first_alone.begin() + 2, first_alone.begin() + 4);
  ASSERT_TRUE(exits(with({}, first_alone, R"({"gpus": 2})"), 0));
  ASSERT_TRUE(exits(with({}, brief() + Strings{"--device", "0,1"}, R"({"gpus": 2})"), 0));
  EXPECT_THAT(gpus_by_workload(), ElementsAre(Pair("rle.i16.i32", Uuids{"0"}), Pair("rle.i32.i32", Uuids{"1"})));
}

TEST_F(Devices, TheFullestGpuSetsTheCellsAndANeighbourIsPlaced) {
  const Ran ran = with({}, brief() + Strings{"--device", "0,1", "--budget", "10m"},
                       R"({"gpus": 2, "last_gpu": "{\"free_bytes\": 1073741824, \"busy_looks\": 1}"})");
  ASSERT_TRUE(exits(ran, 0));
  EXPECT_THAT(ran.err, HasSubstr("rle.i16.i32: cells are cut"));
  EXPECT_THAT(ran.err, HasSubstr("GPU 1: warning: another process"));
  EXPECT_THAT(ran.err, Not(HasSubstr("GPU 0: warning")));
  EXPECT_THAT(gpus_by_workload(), ElementsAre(Pair("rle.i16.i32", Uuids{"0"}), Pair("rle.i32.i32", Uuids{"1"})));
}

TEST_F(Devices, ABadListIsRefused) {
  for (const char* list : {"x", "0,", ",", "-1", "0,all", "0-3", "1.5", "4294967296"}) {
    expect_refusal({std::string("--device=") + list}, "{}", 2, "write it like 1, 0,2 or all");
  }
  expect_refusal({"--device", "1,0,1"}, "{}", 2, "names GPU 1 twice");
}

TEST_F(Devices, MissingAndUnlikeGpusAreRefusedBeforeAnyWork) {
  expect_refusal({"--device", "0,2"}, R"({"gpus": 2})", 3, "there is no GPU 2: CUDA sees 2");
  expect_refusal({"--device", "all"}, R"({"arch": 0})", 3, "no GPU was found");
  expect_refusal(
      {"--device", "all"}, R"({"gpus": 3, "last_gpu": "{\"card\": \"Other\"}"})", 3,
      "but GPU 2 is Other (sm_90, 132 multiprocessors). Timings from different card models are never pooled");
  expect_refusal({"--device", "1,0"}, R"({"gpus": 2, "last_gpu": "{\"arch\": 80}"})", 3, "different architectures");
  expect_refusal({"--device", "2"}, R"({"gpus": 2, "arch": 2314})", 3, "there is no GPU 2: HIP sees 2");
}

TEST_F(Devices, DoctorAndVerifyTakeOneNumber) {
  const std::string two = R"({"gpus": 2, "last_gpu": "{\"card\": \"Other\", \"arch\": 80}"})";
  EXPECT_THAT(with({}, {"doctor", "--device", "1"}, two).out, HasSubstr("Other (sm_80)"));
  EXPECT_THAT(with({}, {"doctor"}, two).out, HasSubstr("--device 0 of 0 to 1"));
  const Ran absent = with({}, {"doctor", "--device", "2"}, two);
  EXPECT_TRUE(exits(absent, 3));
  EXPECT_THAT(absent.out, HasSubstr("there is no GPU 2"));
  expect_refusal({"doctor", "--device", "all"}, two, 2, "only `primtune tune` takes several");
  expect_refusal({"verify", "--device", "0,1"}, two, 2, "only `primtune tune` takes several");
  expect_refusal({"verify", "--device", "0", "--no-gpu"}, two, 2, "not both");

  ASSERT_TRUE(exits(with({}, brief() + Strings{"--db", "other.db"}, two), 0));
  EXPECT_THAT(with({}, {"verify", "--device", "1"}, two).err, HasSubstr("the GPU is sm_80"));
  expect_refusal({"verify", "--device", "2"}, two, 3, "there is no GPU 2");
}

} // namespace
} // namespace primtune::testing
