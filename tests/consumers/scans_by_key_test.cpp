// Which kernels the scans by key launch with PRIMTUNE_NATIVE, and that the tuner can build its own.
#include "compile/builder.hpp"
#include "consumers/consumer.hpp"
#include "kernels/include/primtune/native/launch_shape.hpp"
#include "model/workload_names.hpp"
#include "platforms/cuda/recording/recorder.hpp"
#include "tune/confirming/shipped_build.hpp"

#include <nlohmann/json.hpp>

namespace primtune::testing {
namespace {

class NativeScansByKey : public OnEachCccl {
protected:
  static constexpr const char* program = "scan_by_key/calls.cu";

  static std::vector<MadeUpRow> rows() {
    return {made_up_classes("sbk.i32.f32.sum", "inclusive.offset32", 1 << 20, false),
            made_up_classes("sbk.i32.constant_i32.sum", "inclusive.offset32", 1 << 20, false),
            made_up_class_row("sbk.any32.any16.any"),
            made_up_class_row("sbk.any32.any32.any"),
            made_up_class_row("sbk.any32.any64.any"),
            made_up_class_row("sbk.any32.any128.any"),
            {"sbk.i32.i32.sum", "inclusive.offset32", "160 2 direct default raking none 0 10 direct"}};
  }

  // The made-up exact rows have 64 threads, and those of classes 32.
  static std::string kernels_of(const LoggedCall& call) {
    const auto word = [](const LoggedLaunch& launch) -> std::string {
      if (occurrences(launch.kernel, "run_tiles") != 0) {
        return fmt::format("{} {} {}", launch.threads == "64" ? "exact" : "class",
                           occurrences(launch.kernel, "NumberRuns") != 0 ? "numbering" : "scan", launch.start);
      }
      if (occurrences(launch.kernel, "InitKernel") != 0) {
        return "init";
      }
      return occurrences(launch.kernel, "3rowILi900E") != 0 ? "policy of " + launch.threads : "stock";
    };
    return join(mapped(call.launches, word), ", ");
  }

  static std::map<std::string, std::string> expected_kernels() {
    return {{"one item", "init, stock"},
            {"one tile", "exact scan in_turn"},
            {"a cluster", "exact scan cluster"},
            {"in a narrow context", "exact scan in_turn, exact scan overlapped"},
            {"one tile in a graph", "exact scan in_turn, exact scan in_turn"},
            {"many tiles", "exact scan in_turn, exact scan overlapped"},
            {"in stock's class", "init, stock"},
            {"in a policy's class", "init, policy of 96"},
            {"with the storage of a larger call", "exact scan in_turn, exact scan overlapped"},
            {"with too little for its row", "init, stock"},
            {"row numbers", "exact numbering in_turn"},
            {"row numbers by their class", "class numbering in_turn"},
            {"a plain row", "init, policy of 160"},
            {"iterators and functors", "class scan in_turn"},
            {"a wider initial value", "class scan in_turn"},
            {"too wide", "init, stock"},
            {"Thrust's", "class scan in_turn"}};
  }

  // What `inspect` says that each workload's calls took.
  [[nodiscard]] std::set<std::string> inspected() const {
    const Ran ran = primtune({"inspect", "out", "--results", "results.json"});
    EXPECT_TRUE(exits(ran, 0));
    std::set<std::string> took;
    const auto listing = nlohmann::json::parse(ran.out);
    for (const nlohmann::json& workload : listing.at("workloads")) {
      for (const nlohmann::json& gets : workload.at("found").at("gets")) {
        took.insert(workload.at("name").get<std::string>() + " " + gets.at("took").get<std::string>());
      }
    }
    return took;
  }

  // The call that `record` takes a launch for, and the width of the keys that it would sample.
  static std::string recorded(const LoggedCall& call) {
    constexpr std::size_t job_bytes = 40;
    const std::string& kernel = call.launches.at(0).kernel;
    const injected::WatchPlan plan = plan_cuda_launch(kernel, {job_bytes, 8, sizeof(native::GridWork)});
    EXPECT_EQ(plan.counts.at(0).offset, job_bytes - 8);
    const NamedCall named = name_cuda_calls({kernel}).at(0);
    EXPECT_THAT(named.api, ::testing::HasSubstr("ScanByKey"));
    return fmt::format("{} {}", named.workload.empty() ? "other" : named.workload, plan.element_bytes);
  }
};

TEST_P(NativeScansByKey, TakeEveryKindOfCallOfCubAndThrust) {
  generate(on_every_cccl(rows()));
  const Strings flags{"-arch=compute_90", "-std=c++17", "-DPRIMTUNE_NATIVE", "-Igenerated"};
  ASSERT_TRUE(exits(nvcc(program, flags + on_logging_runtime() + quickly_with(cccl())), 0));
  std::map<std::string, std::string> launched;
  const std::map<std::string, LoggedCall> calls = logged_calls();
  for (const auto& [name, call] : calls) {
    launched[name] = kernels_of(call);
  }
  EXPECT_EQ(launched, expected_kernels());
  EXPECT_THAT(calls.at("a wider initial value").launches.at(0).kernel, ::testing::HasSubstr("9ScanByKeyIil"));
  EXPECT_THAT(calls.at("Thrust's").launches.at(0).kernel, ::testing::HasSubstr("9ScanByKeyIis"));

  EXPECT_THAT(inspected(), ::testing::IsSupersetOf({"sbk.i32.f32.sum native", "sbk.i32.constant_i32.sum native",
                                                    "sbk.i32.i32.sum policy"}));
  EXPECT_EQ(recorded(calls.at("one tile")), "sbk.i32.f32.sum 4");
  EXPECT_EQ(recorded(calls.at("row numbers")), "sbk.i32.constant_i32.sum 4");
  EXPECT_EQ(recorded(calls.at("iterators and functors")), "other 0");
}

INSTANTIATE_TEST_SUITE_P(Cccl, NativeScansByKey, ::testing::ValuesIn(cccl_versions()), version_test_name);

using ScanByKeyBuilds = NativeScansByKey;

TEST_P(ScanByKeyBuilds, ACallThatTakesNoRowHasOnlyStocksKernels) {
  generate(on_every_cccl({made_up_classes("sbk.i8.f64.sum", "inclusive.offset32", 5000, false)}));
  const Strings flags = Strings{"-arch=compute_90", "-std=c++17", "-ptx"} + quickly_with(cccl());
  const auto entries = [&](const Strings& headers) {
    Strings lines = split(compiled(program, headers + flags), '\n');
    std::erase_if(lines, [](const std::string& line) { return occurrences(line, ".entry") == 0; });
    return std::set(lines.begin(), lines.end());
  };
  const std::set<std::string> stock = entries({});
  EXPECT_GE(stock.size(), 9);
  EXPECT_EQ(entries({"-DPRIMTUNE_NATIVE", "-Igenerated"}), stock);
}

INSTANTIATE_TEST_SUITE_P(Cccl, ScanByKeyBuilds, ::testing::ValuesIn(cccl_versions()), version_test_name);

// All that searching and confirming build.
using ScanByKeyTunerBuilds = NativeScansByKey;

TEST_P(ScanByKeyTunerBuilds, ExactRowsAndEveryStandInCompileAsStockAsVariantsAndAsShipped) {
  Builder builder({{build_path("primtune"), "--compile-worker"}, {cccl()}, path("cache"), 1}, {90});
  for (const MadeUpRow& made_up : {made_up_classes("sbk.i16.i8.sum", "exclusive.offset64", 5000, false),
                                   made_up_classes("sbk.i32.constant_i64.sum", "exclusive.offset32", 5000, false),
                                   made_up_class_row("sbk.any16.any256.any")}) {
    SCOPED_TRACE(made_up.workload);
    const Call searched = Call::first_of(parse_workload(made_up.workload));
    const Row row = parse_row(searched.workload, made_up.values);
    EXPECT_EQ(builder.stock(searched).program.rest_of_panel.size(), searched.workload.is_class() ? 5 : 0);
    const Build variant = builder.variant(searched, row.classes.front().candidate, 0).build;
    EXPECT_TRUE(variant.succeeded()) << variant.log;
    const Build shipped = build_as_shipped(builder, {{parse_call(searched.workload, made_up.form), row}});
    ASSERT_TRUE(shipped.succeeded()) << shipped.log;
    EXPECT_NE(occurrences(read_file(shipped.path), made_up.signature()), 0);
  }
}

INSTANTIATE_TEST_SUITE_P(Cccl, ScanByKeyTunerBuilds,
                         ::testing::Values(cccl_versions().front(), "3.0", cccl_versions().back()), version_test_name);

} // namespace
} // namespace primtune::testing
