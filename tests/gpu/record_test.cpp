// `primtune record` with the real driver and CUPTI.
#include "gpu/on_a_gpu.hpp"

#include <nlohmann/json.hpp>

namespace primtune::testing {
namespace {

class RecordOnAGpu : public Gpu {
protected:
  void SetUp() override {
    if (!fs::exists(build_path("lib/primtune/libprimtune_record.so"))) {
      GTEST_SKIP() << "this primtune was built without CUPTI";
    }
    Gpu::SetUp();
  }

  // The calls of programs/recorded.cu, by their titles.
  std::map<std::string, nlohmann::json> recorded_calls(const Strings& flags) {
    const Strings nvcc{builder_->toolchain().driver, "-arch=" + info_.arch.name(), "-std=c++17", "-o", "recorded"};
    EXPECT_TRUE(exits(run(nvcc + flags + Strings{source_path("tests/gpu/programs/recorded.cu")}), 0));
    const Ran ran = primtune({"record", "--json", "-o", "profile.json", "--", "./recorded"});
    EXPECT_TRUE(exits(ran, 0));
    EXPECT_EQ(ran.out, "all results are right\n");
    const auto profile = nlohmann::json::parse(read_file(path("profile.json")));
    EXPECT_EQ(profile.at("processes"), 2);
    EXPECT_EQ(profile.at("processes_cut_short"), 0);
    EXPECT_EQ(profile.at("untimed"), 0);
    std::map<std::string, nlohmann::json> calls;
    for (const nlohmann::json& call : profile.at("calls")) {
      calls[call.at("call")] = call;
    }
    return calls;
  }

  void expect_its_sizes_and_lengths(const std::map<std::string, nlohmann::json>& calls) const {
    std::set<std::string> sizes;
    for (const auto& [title, call] : calls) {
      for (const nlohmann::json& size : call.at("sizes")) {
        sizes.insert(fmt::format("{}: {} x{}", title, size.at("items").dump(), size.at("calls").dump()));
        EXPECT_GT(size.at("time_ns"), 500 * size.at("calls").get<int>()) << title;
      }
    }
    EXPECT_THAT(sizes, ::testing::UnorderedElementsAre(
                           "scan.i32.sum: 16777216.0 x3", "scan.i32.sum: 1000.0 x1", "scan.f32.sum: 300000.0 x20",
                           "scan.i64.sum: 50000.0 x7", "scan.i64.sum: 70000.0 x3", "scan.f64.sum: 123457.0 x2",
                           "rle.i32.i32: 2097152.0 x2", "rbk.i32.f32.sum (thrust::reduce_by_key): 100000.0 x1",
                           "reduce.f32.sum: 4194304.0 x2", "cub::DeviceReduce (one block) of f32: 100.0 x1",
                           "segreduce.f32.sum: 500000.0 x1", "segsort.f32.i64: 500000.0 x2",
                           "cub::DeviceRadixSort of f32: 1048576.0 x2"));
    const std::string file = read_file(path("recorded.json"));
    EXPECT_EQ(occurrences(file, R"("runs":[{"distribution":"constant","length":16,)"), 2) << file;
    EXPECT_EQ(occurrences(file, R"("segments":[{"distribution":"constant","length":500,)"), 2) << file;
    EXPECT_TRUE(exits(primtune({"--workloads", "recorded.json", "--dry-run"}), 0));
  }
};

TEST_F(RecordOnAGpu, SeesThreadsStreamsGraphsAndAChild) {
  const auto calls = recorded_calls({});
  expect_its_sizes_and_lengths(calls);
  const double of_copy = calls.at("scan.i32.sum").at("of_copy");
  EXPECT_GT(of_copy, 0.2);
  EXPECT_LT(of_copy, 2);
}

TEST_F(RecordOnAGpu, SeesNativeKernels) {
  if (info_.arch != Arch{90} || builder_->toolchain().library.series() != 300) {
    GTEST_SKIP() << "the shipped native rows are for sm_90 and CCCL 3.0";
  }
  const auto calls = recorded_calls({"-I" + source_path("generated").string(), "-DPRIMTUNE_NATIVE"});
  expect_its_sizes_and_lengths(calls);
  EXPECT_EQ(calls.at("scan.i32.sum").at("sizes").at(0).at("took"), "native");
}

} // namespace
} // namespace primtune::testing
