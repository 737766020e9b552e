#include "consumers/consumer.hpp"

namespace primtune::testing {
namespace {

class Verify : public Consumer {
protected:
  void SetUp() override { generate({made_up_results({taken_rows()[0], taken_rows()[1]})}); }

  [[nodiscard]] Ran verify(const Strings& words) const {
    return primtune(Strings{"verify", "--no-gpu", "--jobs", "1"} + words);
  }

  [[nodiscard]] static std::string cccl(const std::string& version) {
    return "-I" + build_path("cccl/" + version).string();
  }
};

TEST_F(Verify, EveryShippedRowReachesItsKernel) {
  const Ran ran = verify(Strings{"--results", source_path("db/results/sm_90.json"), "--", "-arch=compute_90",
                                 "-DPRIMTUNE_WITHOUT_FALLBACK", "-I", source_path("generated")} +
                         quickly_with(build_path("cccl/3.0")));
  EXPECT_TRUE(exits(ran, 0));
  for (const char* prefix : {"scan", "rle", "ntr", "rbk", "sbk", "ubk", "segreduce", "segsort"}) {
    EXPECT_THAT(ran.out, HasSubstr(std::string("\n") + prefix + "."));
  }
  EXPECT_EQ(occurrences(ran.out, " no "), 0);
}

TEST_F(Verify, AMistranscribedRowIsAMissInTheHeadersThatTheFlagsName) {
  fs::rename(path("generated"), path("mine"));
  generate({made_up_results({taken_rows()[0]})});
  ASSERT_TRUE(exits(run({"sed", "-i", "s/<21, 20>/<20, 21>/", "mine/primtune/tuning_scan.cuh"}), 0));
  const Ran ran = verify(Strings{"--only", "scan.*", "--only", "reduce.f32.sum", "--", "-arch=compute_90", "-isystem",
                                 "none,mine", "-isystem", build_path("cccl/3.0")} +
                         quickly());
  EXPECT_TRUE(exits(ran, 1));
  EXPECT_THAT(ran.out, ::testing::ContainsRegex("exclusive.offset64 +sm_90 +no "));
  EXPECT_THAT(ran.out, ::testing::ContainsRegex("inclusive.offset32 +sm_90 +yes "));
  EXPECT_THAT(ran.err, HasSubstr("1 of 2 rows passed"));
  EXPECT_THAT(ran.err, HasSubstr("reduce.f32.sum has no row"));
}

TEST_F(Verify, AWrongIncludeOrderIsNamed) {
  const Ran ran = verify({"--", "-arch=sm_90", cccl("3.0"), "-Igenerated"});
  EXPECT_TRUE(exits(ran, 1));
  EXPECT_THAT(ran.err, HasSubstr("CCCL's own headers are found before primtune's"));
  EXPECT_THAT(ran.err, HasSubstr("0 of 2 rows passed"));
}

TEST_F(Verify, AMissingArchAndAnUnconfirmedCcclAreNamed) {
  const Ran ran = verify({"--", "-O2", "-Igenerated", cccl("3.1")});
  EXPECT_TRUE(exits(ran, 1));
  EXPECT_THAT(ran.err, HasSubstr("add -arch=sm_90"));
  EXPECT_THAT(ran.err, HasSubstr("CCCL 3.1.4, on which the rows were not confirmed"));
}

TEST_F(Verify, ADirectorysNameStaysText) {
  generate({made_up_results({taken_rows()[0]})});
  const std::string name = "a, b $(touch injected)";
  fs::rename(path("generated"), path(name));
  EXPECT_TRUE(exits(verify({"--out", name, "--cccl", build_path("cccl/3.0")}), 0));
  EXPECT_FALSE(fs::exists(path("injected")));
}

} // namespace
} // namespace primtune::testing
