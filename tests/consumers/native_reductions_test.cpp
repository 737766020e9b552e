// Which kernels the segmented reductions launch with PRIMTUNE_NATIVE, and that the tuner can build its own.
#include "compile/builder.hpp"
#include "consumers/consumer.hpp"
#include "kernels/include/primtune/native/segmented_reduce/plan.hpp"
#include "model/workload_names.hpp"
#include "platforms/cuda/recording/recorder.hpp"
#include "support/made_up_reductions.hpp"
#include "tune/confirming/shipped_build.hpp"

#include <nlohmann/json.hpp>

namespace primtune::testing {
namespace {

using ::testing::Pair;

class NativeReductions : public OnEachCccl {
protected:
  static std::vector<MadeUpRow> rows() {
    return {made_up_reduction("f32.sum", "offset32", true),
            made_up_reduction("f32.argmax", "offset64"),
            {"native_segreduce.f32.min", "offset32",
             "native threads=128 piece=8 loads=8 depth=0 warps=32 blocks=512 helpers=64 part=4096"},
            made_up_reduction_class("any32"),
            made_up_reduction_class("any64"),
            {"segreduce.i32.max", "offset32", "160 4 4 ca raking"}};
  }

  // The made-up rows differ in their threads.
  static std::string kernels_of(const LoggedCall& call) {
    const auto word = [](const LoggedLaunch& launch) -> std::string {
      if (occurrences(launch.kernel, "reduce_segments") != 0) {
        return launch.threads == "128" ? "exact" : "class";
      }
      return occurrences(launch.kernel, "reduce_row") != 0 ? "policy of " + launch.threads : "stock";
    };
    return join(mapped(call.launches, word), " ");
  }

  static std::map<std::string, std::string> expected_kernels() {
    std::map<std::string, std::string> expected{{"sum", "exact"},
                                                {"one segment", "exact"},
                                                {"no segments", ""},
                                                {"in a graph", "exact"},
                                                {"in stock's class", "stock"},
                                                {"in a policy's class", "policy of 96"},
                                                {"Thrust's pointers", "exact"},
                                                {"argmax", "exact"},
                                                {"argmin by its class", "class"},
                                                {"a plain row", "policy of 160"},
                                                {"iterators", "class"},
                                                {"two kinds of offset", "class"},
                                                {"too wide", "stock"}};
    if (GetParam() >= "3.0") {
      expected.emplace("over 2^31 segments", "stock stock");
    }
    if (GetParam() >= "3.1") {
      expected.insert({{"size 0", "stock"},
                       {"size 16", "stock"},
                       {"size 17", "exact"},
                       {"size 32", "exact"},
                       {"size 33", "stock"},
                       {"size 512", "stock"},
                       {"size 513", "exact"},
                       {"size 2048", "exact"},
                       {"size 2049", GetParam() >= "3.4" ? "stock" : "exact"},
                       {"size 4096", GetParam() >= "3.4" ? "stock stock" : "exact"},
                       {"size 20 of few segments", "stock"},
                       {"size 600 of few segments", "stock"},
                       {"size 20 without batches", "stock"},
                       {"size 2^20 without batches", GetParam() >= "3.4" ? "stock stock" : "exact"},
                       {"size 20 of no segments", ""},
                       {"size 20 in a policy's class", "stock"},
                       {"size 20 of argmax", "class"},
                       {"size 20 with no row", "stock"}});
    }
    return expected;
  }

  // What `inspect` says that each workload's calls took.
  [[nodiscard]] std::map<std::string, std::string> inspected() const {
    const Ran ran = primtune({"inspect", "out", "--results", "results.json"});
    EXPECT_TRUE(exits(ran, 0));
    std::map<std::string, std::string> took;
    const auto listing = nlohmann::json::parse(ran.out);
    for (const nlohmann::json& workload : listing.at("workloads")) {
      took[workload.at("name")] = workload.at("found").at("gets").at(0).at("took");
    }
    return took;
  }

  // The call that `record` takes a launch for, and the width of the offsets that it would sample.
  static std::string recorded(const LoggedCall& call) {
    using native::reduction::Plan;
    const std::string& kernel = call.launches.at(0).kernel;
    const injected::WatchPlan plan = plan_cuda_launch(kernel, {48, sizeof(Plan)});
    EXPECT_EQ(plan.counts.at(0).offset, offsetof(Plan, segments));
    const NamedCall named = name_cuda_calls({kernel}).at(0);
    EXPECT_EQ(named.api, "cub::DeviceSegmentedReduce");
    EXPECT_TRUE(named.counts_segments);
    return fmt::format("{} {}", named.workload.empty() ? "other" : named.workload, plan.element_bytes);
  }
};

TEST_P(NativeReductions, TakeEveryKindOfCallInOneLaunchWithStocksStorage) {
  generate(on_every_cccl(rows()));
  const Strings flags{"-arch=compute_90", "-std=c++17", "-DPRIMTUNE_NATIVE", "-Igenerated"};
  ASSERT_TRUE(exits(nvcc("native_reductions.cu", flags + on_logging_runtime() + quickly_with(cccl())), 0));
  expect_launchers_to_name_their_architectures(read_file(path("out")));
  std::map<std::string, std::string> launched;
  const std::map<std::string, LoggedCall> calls = logged_calls();
  for (const auto& [name, call] : calls) {
    launched[name] = kernels_of(call);
    EXPECT_TRUE(call.launches.size() != 1 || call.reported_bytes == 1) << name;
  }
  EXPECT_EQ(launched, expected_kernels());

  EXPECT_THAT(inspected(),
              ::testing::IsSupersetOf({Pair("segreduce.f32.sum", "native"), Pair("segreduce.f32.argmax", "native"),
                                       Pair("segreduce.i16.argmin", "native"), Pair("segreduce.i32.max", "policy")}));
  EXPECT_EQ(recorded(calls.at("sum")), "segreduce.f32.sum 4");
  EXPECT_EQ(recorded(calls.at("argmax")), "segreduce.f32.argmax 8");
  EXPECT_EQ(recorded(calls.at("iterators")), "other 0");
  EXPECT_EQ(recorded(calls.at("two kinds of offset")), "other 0");
  if (calls.contains("size 17")) {
    EXPECT_EQ(recorded(calls.at("size 17")), "other 0");
  }
}

INSTANTIATE_TEST_SUITE_P(Cccl, NativeReductions, ::testing::ValuesIn(cccl_versions()), version_test_name);

using NativeReductionBuilds = NativeReductions;

TEST_P(NativeReductionBuilds, ACallThatTakesNoRowHasOnlyStocksKernels) {
  generate(on_every_cccl({made_up_reduction("f64.sum", "offset32")}));
  const Strings flags = Strings{"-arch=compute_90", "-std=c++17", "-ptx"} + quickly_with(cccl());
  const auto entries = [&](const Strings& headers) {
    Strings lines = split(compiled("native_reductions.cu", headers + flags), '\n');
    std::erase_if(lines, [](const std::string& line) { return occurrences(line, ".entry") == 0; });
    return std::set(lines.begin(), lines.end());
  };
  const std::set<std::string> stock = entries({});
  EXPECT_GE(stock.size(), 8);
  EXPECT_EQ(entries({"-DPRIMTUNE_NATIVE", "-Igenerated"}), stock);
}

// All that searching and confirming build.
TEST_P(NativeReductionBuilds, ExactRowsAndEveryStandInCompileAsStockAsVariantsAndAsShipped) {
  Builder builder({{build_path("primtune"), "--compile-worker"}, {cccl()}, path("cache"), 1}, {90});
  for (const MadeUpRow& made_up :
       {made_up_reduction("bf16.sum", "offset32"), made_up_reduction("f64.argmin", "offset32"),
        made_up_reduction_class("any8"), made_up_reduction_class("any256")}) {
    SCOPED_TRACE(made_up.workload);
    const Call call = Call::first_of(parse_workload(made_up.workload));
    const Row row = parse_row(call.workload, made_up.values);
    EXPECT_EQ(builder.stock(call).program.rest_of_panel.size(), call.workload.is_class() ? 5 : 0);
    const Build variant = builder.variant(call, row.classes.front().candidate, 0).build;
    EXPECT_TRUE(variant.succeeded()) << variant.log;
    const Build shipped = build_as_shipped(builder, {{call, row}});
    ASSERT_TRUE(shipped.succeeded()) << shipped.log;
    EXPECT_NE(occurrences(read_file(shipped.path), made_up.signature()), 0);
  }
}

INSTANTIATE_TEST_SUITE_P(Cccl, NativeReductionBuilds,
                         ::testing::Values(cccl_versions().front(), "3.3", cccl_versions().back()), version_test_name);

} // namespace
} // namespace primtune::testing
