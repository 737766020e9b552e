// `primtune optimize` on the example application and on a program of selections and segmented calls, with the real
// driver and CUPTI.
#include "gpu/on_a_gpu.hpp"

#include <nlohmann/json.hpp>

namespace primtune::testing {
namespace {

class OptimizeOnAGpu : public Gpu {
protected:
  void SetUp() override {
    if (!fs::exists(build_path("lib/primtune/libprimtune_record.so"))) {
      GTEST_SKIP() << "this primtune was built without CUPTI";
    }
    Gpu::SetUp();
  }

  // Returns the decisions. Every run of the program must print what the stock build does.
  nlohmann::json optimize_example(const std::string& flags) {
    const std::string build =
        fmt::format("{} -arch={} --extended-lambda -o sales {} {}", shell_word(builder_->toolchain().driver),
                    info_.arch.name(), shell_word(source_path("docs/examples/sales/sales.cu")), flags);
    EXPECT_TRUE(exits(run({"sh", "-c", build}), 0));
    const std::string stock = run({"./sales"}).out;
    const Ran ran = primtune({"optimize", "--limit", "6", "--build", build + " -I generated", "--", "./sales"});
    EXPECT_TRUE(exits(ran, 0));
    EXPECT_THAT(ran.err, Not(::testing::AnyOf(HasSubstr("dropped"), HasSubstr("skipped"))));
    EXPECT_GT(occurrences(ran.out, stock), 2);
    EXPECT_EQ(occurrences(ran.out, stock), occurrences(ran.out, " sales are over "));
    EXPECT_EQ(run({"./sales"}).out, stock);
    return nlohmann::json::parse(primtune({"show", "--json"}).out).at("decisions");
  }
};

TEST_F(OptimizeOnAGpu, DecidesOnEachCallAtItsRealSize) {
  const nlohmann::json decisions = optimize_example("");
  ASSERT_EQ(decisions.size(), 3);
  for (const nlohmann::json& decision : decisions) {
    EXPECT_EQ(decision.at("comparison").at("cells").at(0).at("items"), 50'000'000) << decision;
  }
}

TEST_F(OptimizeOnAGpu, NativeKernelsGain) {
  if (info_.arch < Arch{80}) {
    GTEST_SKIP() << "the native kernels need sm_80";
  }
  const nlohmann::json decisions = optimize_example("-DPRIMTUNE_NATIVE");
  EXPECT_TRUE(std::ranges::any_of(decisions, [](const nlohmann::json& each) { return each.at("is_row").get<bool>(); }));
  EXPECT_THAT(primtune({"inspect", "--db", "primtune.db", "sales"}).err, HasSubstr("its call is unchanged"));
}

TEST_F(OptimizeOnAGpu, TriesSelectionsAndSegmentedCallsAndKeepsTheirResults) {
  if (info_.arch < Arch{80}) {
    GTEST_SKIP() << "the native kernels need sm_80";
  }
  const std::string build =
      fmt::format("{} -arch={} --extended-lambda -o app {}", shell_word(builder_->toolchain().driver),
                  info_.arch.name(), shell_word(source_path("tests/gpu/programs/hot_selections.cu")));
  ASSERT_TRUE(exits(run({"sh", "-c", build}), 0));
  const std::string stock = run({"./app"}).out;

  // The flags are sampled, and so is the count behind the predicate.
  ASSERT_TRUE(exits(primtune({"record", "--", "./app"}), 0));
  EXPECT_THAT(read_file(path("recorded.json")),
              ::testing::AllOf(HasSubstr(R"("percent":50,)"), HasSubstr(R"("percent":30,)")));

  const Ran ran =
      primtune({"optimize", "--limit", "4", "--build", build + " -I generated -DPRIMTUNE_NATIVE", "--", "./app"});
  ASSERT_TRUE(exits(ran, 0));
  EXPECT_THAT(ran.err, Not(HasSubstr("skipped")));
  EXPECT_EQ(occurrences(ran.err, "dropped"), occurrences(ran.err, "it leaves such a call to stock")) << ran.err;
  EXPECT_GT(occurrences(ran.out, stock), 2);
  EXPECT_EQ(occurrences(ran.out, stock), occurrences(ran.out, "results:\n"));
  EXPECT_EQ(run({"./app"}).out, stock);
  const nlohmann::json decisions = nlohmann::json::parse(primtune({"show", "--json"}).out).at("decisions");
  EXPECT_EQ(decisions.size(), 8) << ran.out;
  EXPECT_TRUE(std::ranges::any_of(decisions, [](const nlohmann::json& each) { return each.at("is_row").get<bool>(); }));
}

} // namespace
} // namespace primtune::testing
