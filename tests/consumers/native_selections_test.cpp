// Which kernels the selections launch with PRIMTUNE_NATIVE, and that the tuner can build its own.
#include "compile/builder.hpp"
#include "consumers/consumer.hpp"
#include "kernels/include/primtune/native/launch_shape.hpp"
#include "model/workload_names.hpp"
#include "platforms/cuda/recording/recorder.hpp"
#include "tune/confirming/shipped_build.hpp"

#include <nlohmann/json.hpp>

namespace primtune::testing {
namespace {

class NativeSelections : public OnEachCccl {
protected:
  static std::vector<MadeUpRow> rows() {
    return {made_up_classes("unique.i32", "offset64", 1 << 21, false),
            made_up_classes("ubk.i32.i64", "offset32", 1 << 21, false),
            made_up_classes("select.i32", "offset64", 1 << 21, false),
            made_up_classes("flagged.i8.i32", "offset64", 1 << 21, false),
            made_up_class_row("select.any32"),
            made_up_class_row("flagged.any32.any64"),
            {"flagged.i8.counting_i64", "offset64", "224 2 warp_transpose cg warp_scans none 0 30"},
            made_up_class_row("unique.any32"),
            made_up_class_row("ubk.any32.any256"),
            {"unique.f32", "offset64", "160 2 warp_transpose cg warp_scans none 0 30"}};
  }

  // The made-up rows differ in their threads.
  static std::string kernels_of(const LoggedCall& call) {
    const LoggedLaunch& last = call.launches.at(call.launches.size() - 1);
    if (occurrences(last.kernel, "Compaction") != 0) {
      return fmt::format("{} {} {}", last.threads == "64" ? "exact" : "class", call.launches.size(), last.start);
    }
    return occurrences(last.kernel, "3rowILi900") != 0 ? "policy of " + last.threads : "stock";
  }

  // For each kind of call that `inspect` finds, the row that it expects with the flag and what the call took.
  [[nodiscard]] Strings inspected() const {
    const Ran ran = primtune({"inspect", "out", "--results", "results.json"});
    EXPECT_TRUE(exits(ran, 0));
    Strings found;
    const auto add = [&](const nlohmann::json& call) {
      for (const nlohmann::json& form : call.at("gets")) {
        found.insert(found.end(), form.at("count").get<std::size_t>(),
                     form.at("native").value("row", "unknown") + " " + form.at("took").get<std::string>());
      }
    };
    const auto listing = nlohmann::json::parse(ran.out);
    for (const nlohmann::json& workload : listing.at("workloads")) {
      add(workload.at("found"));
    }
    for (const nlohmann::json& group : listing.at("skipped")) {
      std::ranges::for_each(group.value("calls", nlohmann::json::array()), add);
    }
    return found;
  }

  // The call that `record` takes the last launch for, and the width of the keys that it would sample.
  static std::string recorded(const LoggedCall& call, std::size_t job_bytes, std::size_t count_bytes) {
    const std::string& kernel = call.launches.back().kernel;
    const injected::WatchPlan plan = plan_cuda_launch(kernel, {job_bytes, sizeof(void*), sizeof(native::GridWork)});
    EXPECT_EQ(plan.counts.at(0).offset, job_bytes - count_bytes);
    const NamedCall named = name_cuda_calls({kernel}).at(0);
    return fmt::format("{} {} {}", named.api, named.workload.empty() ? "other" : named.workload, plan.element_bytes);
  }
};

TEST_P(NativeSelections, TakeEveryKindOfCallThroughCubAndThrust) {
  generate(on_every_cccl(rows()));
  const Strings flags{"-arch=compute_90", "-std=c++17", "-DPRIMTUNE_NATIVE", "-Igenerated"};
  ASSERT_TRUE(exits(nvcc("native_selections.cu", flags + on_logging_runtime() + quickly_with(cccl())), 0));
  std::map<std::string, std::string> launched;
  const std::map<std::string, LoggedCall> calls = logged_calls();
  for (const auto& [name, call] : calls) {
    launched[name] = kernels_of(call);
  }
  const std::map<std::string, std::string> expected{{"unique", "exact 2 overlapped"},
                                                    {"one item", "stock"},
                                                    {"one tile", "exact 1 in_turn"},
                                                    {"one tile in a graph", "exact 2 in_turn"},
                                                    {"few tiles", "exact 1 cluster"},
                                                    {"few tiles in a narrow context", "exact 2 overlapped"},
                                                    {"in stock's class", "stock"},
                                                    {"in a policy's class", "policy of 96"},
                                                    {"no row", "stock"},
                                                    {"too little storage", "stock"},
                                                    {"a plain row", "policy of 160"},
                                                    {"iterators", "class 2 overlapped"},
                                                    {"too wide", "stock"},
                                                    {"if", "class 2 overlapped"},
                                                    {"if not zero", "exact 2 overlapped"},
                                                    {"flags", "exact 2 overlapped"},
                                                    {"flags in a policy's class", "policy of 96"},
                                                    {"flags in place", "exact 2 overlapped"},
                                                    {"flags in place in a policy's class", "stock"},
                                                    {"indices", "policy of 224"},
                                                    {"flags and a predicate", "class 2 overlapped"},
                                                    {"partition", "stock"},
                                                    {"Thrust's copy_if", "class 2 overlapped"},
                                                    {"Thrust's remove_if", "class 2 overlapped"},
                                                    {"by key", "exact 2 overlapped"},
                                                    {"by key with an equality", "class 2 overlapped"},
                                                    {"Thrust's unique", "exact 2 overlapped"},
                                                    {"Thrust's unique in a policy's class", "stock"},
                                                    {"Thrust's copy", "class 2 overlapped"},
                                                    {"Thrust's by key", "exact 2 overlapped"}};
  EXPECT_EQ(launched, expected);

  // A row is there twice if it also takes a call of Thrust's, or one in place.
  EXPECT_THAT(inspected(),
              ::testing::IsSupersetOf(
                  {"native_unique.i32 native", "native_unique.i32 native", "native_unique.any32 native",
                   "native_unique.any32 native", "native_ubk.i32.i64 native", "native_ubk.i32.i64 native",
                   "unique.f32 policy", "native_unique.any16 stock", "unknown native", "native_select.i32 native",
                   "native_select.any32 native", "native_select.any32 native", "native_flagged.i8.i32 native",
                   "native_flagged.i8.i32 native", "native_flagged.any32.any64 native",
                   "native_flagged.any32.any64 native", "flagged.i8.counting_i64 policy"}));
  EXPECT_EQ(recorded(calls.at("unique"), 48, 8), "cub::DeviceSelect::Unique unique.i32 4");
  EXPECT_EQ(recorded(calls.at("iterators"), 48, 8), "cub::DeviceSelect::Unique other 0");
  EXPECT_EQ(recorded(calls.at("by key"), 48, 4), "cub::DeviceSelect::UniqueByKey ubk.i32.i64 4");
  EXPECT_EQ(recorded(calls.at("if not zero"), 48, 8), "cub::DeviceSelect::If select.i32 4");
  EXPECT_EQ(recorded(calls.at("if"), 48, 8), "cub::DeviceSelect::If other 0");
  EXPECT_EQ(recorded(calls.at("flags"), 48, 8), "cub::DeviceSelect::Flagged flagged.u8.i32 1");
}

INSTANTIATE_TEST_SUITE_P(Cccl, NativeSelections, ::testing::ValuesIn(cccl_versions()), version_test_name);

using NativeSelectionBuilds = NativeSelections;

TEST_P(NativeSelectionBuilds, ACallThatTakesNoRowHasOnlyStocksKernels) {
  generate(on_every_cccl({made_up_classes("unique.f64", "offset64", 5000, false)}));
  const Strings flags = Strings{"-arch=compute_90", "-std=c++17", "-ptx"} + quickly_with(cccl());
  const auto entries = [&](const Strings& headers) {
    Strings lines = split(compiled("native_selections.cu", headers + flags), '\n');
    std::erase_if(lines, [](const std::string& line) { return occurrences(line, ".entry") == 0; });
    return std::set(lines.begin(), lines.end());
  };
  const std::set<std::string> stock = entries({});
  EXPECT_GE(stock.size(), 12);
  EXPECT_EQ(entries({"-DPRIMTUNE_NATIVE", "-Igenerated"}), stock);
}

TEST_P(NativeSelectionBuilds, WithoutTheFlagOnlyTheCallsThatWereMeasuredTakeRows) {
  const std::string policy = "128 2 warp_transpose cg warp_scans none 0 30";
  std::vector<MadeUpRow> all = rows();
  all.insert(all.end(), {{"select.i32", "offset64", policy}, {"flagged.i8.i32", "offset64", policy}});
  generate(on_every_cccl(all));
  const Strings flags{"-arch=compute_90", "-std=c++17", "-Igenerated"};
  ASSERT_TRUE(exits(nvcc("native_selections.cu", flags + on_logging_runtime() + quickly_with(cccl())), 0));
  std::map<std::string, std::string> tuned;
  for (const auto& [name, call] : logged_calls()) {
    if (kernels_of(call) != "stock") {
      tuned[name] = kernels_of(call);
    }
  }
  const std::map<std::string, std::string> expected{{"a plain row", "policy of 160"},
                                                    {"if not zero", "policy of 128"},
                                                    {"flags", "policy of 128"},
                                                    {"flags in a policy's class", "policy of 128"},
                                                    {"indices", "policy of 224"}};
  EXPECT_EQ(tuned, expected);
}

// Thrust compiles its unique by key for two widths of count.
TEST_P(NativeSelectionBuilds, ClassRowsTakeLambdasAndThrustsIterators) {
  const Strings classes{"select.any32", "select.any64", "flagged.any8.any64", "flagged.any32.any64",
                        "unique.any32", "unique.any64", "ubk.any64.any32"};
  generate(on_every_cccl(mapped(classes, made_up_class_row)));
  const Strings flags{"-arch=compute_90",  "-std=c++17", "--extended-lambda", "-ptx",
                      "-DPRIMTUNE_NATIVE", "-Igenerated"};
  const Strings lines = split(compiled("selection_iterators.cu", flags + quickly_with(cccl())), '\n');
  const auto is_native = [](const std::string& line) {
    return occurrences(line, ".entry") != 0 && occurrences(line, "Compaction") != 0;
  };
  constexpr int jobs = 10;
  EXPECT_EQ(std::ranges::count_if(lines, is_native), 2 * jobs) << "each made-up row has two size classes";
}

// All that searching and confirming build.
TEST_P(NativeSelectionBuilds, ExactRowsAndEveryStandInCompileAsStockAsVariantsAndAsShipped) {
  Builder builder({{build_path("primtune"), "--compile-worker"}, {cccl()}, path("cache"), 1}, {90});
  // Its tile fits only because counted items are not staged.
  const MadeUpRow indices{"native_flagged.i8.counting_i64", "offset64",
                          "native threads=128 items=32 steps=8 entry_bytes=32 first_pause_ns=0 pause_ns=200"};
  for (const MadeUpRow& made_up :
       {made_up_classes("unique.bf16", "offset64", 5000, false), made_up_classes("ubk.i8.f64", "offset32", 5000, false),
        made_up_classes("select.f16", "offset64", 5000, false), indices, made_up_class_row("select.any256"),
        made_up_class_row("flagged.any8.any64"), made_up_class_row("unique.any8"),
        made_up_class_row("ubk.any64.any256")}) {
    SCOPED_TRACE(made_up.workload);
    const Call call = Call::first_of(parse_workload(made_up.workload));
    const Row row = parse_row(call.workload, made_up.values);
    EXPECT_EQ(builder.stock(call).program.rest_of_panel.size(), call.workload.is_class() ? 5 : 0);
    EXPECT_THAT(read_file(builder.fixture(call.workload)), HasSubstr("primtune_write"));
    const Build variant = builder.variant(call, row.classes.front().candidate, 0).build;
    EXPECT_TRUE(variant.succeeded()) << variant.log;
    const Build shipped = build_as_shipped(builder, {{call, row}});
    ASSERT_TRUE(shipped.succeeded()) << shipped.log;
    EXPECT_NE(occurrences(read_file(shipped.path), made_up.signature()), 0);
  }
}

INSTANTIATE_TEST_SUITE_P(Cccl, NativeSelectionBuilds,
                         ::testing::Values(cccl_versions().front(), "3.0", "3.4", cccl_versions().back()),
                         version_test_name);

} // namespace
} // namespace primtune::testing
