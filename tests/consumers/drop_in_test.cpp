// What works with stock CUB must work with the headers. tests/gpu/like_stock_test.cpp has the same on a GPU.
#include "consumers/consumer.hpp"
#include "platforms/cuda/toolkit.hpp"

namespace primtune::testing {
namespace {

Strings starts_of(const LoggedCall& call) {
  Strings starts;
  std::ranges::transform(call.launches, std::back_inserter(starts), &LoggedLaunch::start);
  return starts;
}

std::string kind_of(const LoggedCall& call) {
  if (call.launches.empty()) {
    return "nothing";
  }
  const std::string& kernel = call.launches.back().kernel;
  if (occurrences(kernel, "run_tiles") != 0) {
    return "native";
  }
  return occurrences(kernel, "3rowILi900E") != 0 ? "row" : "stock";
}

// The calls of programs/by_another_value.cuh, whose row gives way to stock at 100 segments.
void expect_a_choice_by_segments(const std::map<std::string, LoggedCall>& calls) {
  EXPECT_EQ(calls.at("1000 items in 99").launches.at(0).kernel, "row");
  EXPECT_EQ(calls.at("1000 items in 100").launches.at(0).kernel, "stock");
  EXPECT_EQ(calls.at("50 items in 100").launches.at(0).kernel, "stock");
  EXPECT_EQ(calls.at("1000 items in 100").reported_bytes, 3000) << "it must do for as many items in fewer segments";
}

void expect_a_crossover_at_2700(const std::map<std::string, LoggedCall>& calls) {
  const LoggedCall& below = calls.at("just below the crossover");
  const LoggedCall& from = calls.at("scan with a crossover 2700");
  EXPECT_EQ(kind_of(below), "stock");
  EXPECT_EQ(kind_of(from), "row");
  EXPECT_GE(from.reported_bytes, below.reported_bytes) << "it must do for fewer items";
  EXPECT_EQ(calls.at("scan with a crossover 1500").reported_bytes,
            calls.at("scan with a crossover 1500 twin").reported_bytes);
}

// As made_up_class_row() has it.
void expect_a_class_row(const std::map<std::string, LoggedCall>& calls) {
  for (const auto& [name, threads] : {std::pair("class 4999", "32"), {"class 5000", "96"}}) {
    EXPECT_EQ(kind_of(calls.at(name)), "native");
    EXPECT_EQ(calls.at(name).launches.back().threads, threads);
  }
  EXPECT_GE(calls.at("class 5000").reported_bytes, calls.at("class 4999").reported_bytes);
}

using DropIn = OnEachCccl;

TEST_P(DropIn, StorageGraphsSmallContextsAndEmptyCallsAreAsWithStock) {
  std::vector<MadeUpRow> rows = rows_with_classes();
  rows.insert(rows.end(),
              {four_rows().front(),
               made_up_class_row("scan.any64.any"),
               {"scan.i32.max", "inclusive.offset32", "32 1 direct default raking none 0 9 direct", {}, 2700}});
  generate(on_every_cccl(rows));
  const Strings flags{"-arch=compute_90", "-Igenerated", "-DPRIMTUNE_NATIVE"};
  ASSERT_TRUE(exits(nvcc("drop_in.cu", flags + on_logging_runtime() + quickly_with(cccl())), 0));
  const std::map<std::string, LoggedCall> calls = logged_calls();

  for (const auto& [twins_name, twin] : calls) {
    if (twins_name.ends_with(" twin")) {
      const std::string name = twins_name.substr(0, twins_name.rfind(' '));
      SCOPED_TRACE(name);
      EXPECT_GE(calls.at(name).reported_bytes, twin.reported_bytes);
      EXPECT_EQ(starts_of(calls.at(name + " captured")), starts_of(twin));
      EXPECT_EQ(kind_of(calls.at(name + " narrow")), kind_of(calls.at(name)));
      if (name.ends_with(" 0") || name.ends_with(" 1")) {
        EXPECT_EQ(kind_of(calls.at(name)), kind_of(twin));
      }
    }
  }
  for (const auto& [name, kind] : {std::pair("scan with a row", "row"),
                                   {"scan with a crossover", "row"},
                                   {"scan", "native"},
                                   {"encode", "row"},
                                   {"non-trivial runs", "native"},
                                   {"reduce by key", "native"}}) {
    SCOPED_TRACE(name);
    EXPECT_EQ(kind_of(calls.at(fmt::format("{} 1048576", name))), kind);
    EXPECT_EQ(kind_of(calls.at(fmt::format("{} 1048576 captured", name))), kind);
    EXPECT_EQ(kind_of(calls.at(fmt::format("{} 1048576 tight", name))), "stock");
    EXPECT_EQ(kind_of(calls.at(fmt::format("{} 2100000000", name))), kind);
    EXPECT_EQ(kind_of(calls.at(fmt::format("{} 2100000000 captured", name))), "stock");
  }
  EXPECT_EQ(kind_of(calls.at("encode 2 tight")), "native") << "it needs less than stock";
  EXPECT_EQ(starts_of(calls.at("encode 2")), Strings{"in_turn"});
  EXPECT_EQ(kind_of(calls.at("encode 2 captured")), "native");
  EXPECT_EQ(starts_of(calls.at("encode 1000")), Strings{"cluster"});
  EXPECT_EQ(starts_of(calls.at("encode 1000 narrow")), (Strings{"in_turn", "overlapped"}));
  expect_a_choice_by_segments(calls);
  expect_a_crossover_at_2700(calls);
  expect_a_class_row(calls);
}

INSTANTIATE_TEST_SUITE_P(Cccl, DropIn, ::testing::ValuesIn(cccl_versions()), version_test_name);

class Switches : public Consumer {
protected:
  [[nodiscard]] Ran include(const std::string& header, const Strings& flags) const {
    write_file(path("one.cu"), "#include <" + header + ">\n");
    return run(Strings{find_toolkit({}).nvcc, "one.cu", "-Igenerated"} + flags);
  }

  // The gate alone decides, and reads nothing of CUB but its version.
  [[nodiscard]] Ran gate(const Strings& flags) const {
    return include("primtune/detail/gate.cuh", flags + Strings{"-c"});
  }

  [[nodiscard]] std::string rows_on(const std::string& version, const std::string& header) const {
    const Ran ran = include("primtune/" + header, {"-arch=sm_90", "-E", "-DPRIMTUNE_ANY_CCCL", "-DPRIMTUNE_NATIVE",
                                                   "-I", build_path("cccl/" + version)});
    EXPECT_TRUE(exits(ran, 0));
    return ran.out;
  }
};

TEST_F(Switches, StrictFailsABuildThatWouldTakeNoRows) {
  generate({made_up_results(four_rows())});
  EXPECT_TRUE(exits(gate({"-DPRIMTUNE_STRICT", "-arch=sm_80", "-DPRIMTUNE_DISABLE"}), 0));
  EXPECT_TRUE(exits(gate({"-DPRIMTUNE_STRICT", "-gencode=arch=compute_80,code=compute_80",
                          "-gencode=arch=compute_90,code=compute_90"}),
                    0));
  for (const auto& [flags, cause] :
       {std::pair(Strings{"-arch=sm_80"}, "no architecture that was measured. These headers have: sm_90"),
        {{"-arch=sm_90", "-DPRIMTUNE_NATIVE"}, "have no native rows"}}) {
    const Ran ran = gate(flags + Strings{"-DPRIMTUNE_STRICT"});
    EXPECT_NE(ran.status, 0);
    EXPECT_THAT(ran.err, HasSubstr(cause));
  }
}

TEST_F(Switches, AnOldCcclOrDialectKeepsStockAndIsToldWhy) {
  generate(on_every_cccl(four_rows()));
  write_tree(path("old"), {{"cub/version.cuh", "#define CUB_MAJOR_VERSION 2\n#define CUB_MINOR_VERSION 7\n"}});
  EXPECT_THAT(gate({"-arch=sm_90", "-Iold"}).err, HasSubstr("this CCCL is too old"));
  const Ran ran = include(
      "cub/device/dispatch/dispatch_scan.cuh",
      {"-arch=compute_90", "-c", "-std=c++14", "-DCCCL_IGNORE_DEPRECATED_CPP_DIALECT", "-I", build_path("cccl/2.8")});
  EXPECT_TRUE(exits(ran, 0));
  EXPECT_THAT(ran.err, HasSubstr("no rows are taken without -std=c++17"));
}

TEST_F(Switches, AnyCcclTakesNoRowThatIsKnownToFaultThere) {
  const MadeUpRow vectorised{"rle.i32.i64", "offset32", "992 2 vectorize default warp_scans none 0 10"};
  const MadeUpRow unsliced{"ntr.i32.i32", "offset32", "928 16 direct default warp_scans none 0 10 false"};
  const MadeUpRow sound{"ntr.i8.i32", "offset32", "864 2 direct default warp_scans none 0 10 false"};
  const MadeUpRow classes{"native_rle.i32.i64", "offset32", "stock; from=999 cub " + vectorised.policy()};
  const std::string header = "tuning_run_length_encode.cuh";
  // Once 2.8 has no results at all, and once it has some for other workloads.
  for (const bool has_results : {false, true}) {
    generate({made_up_results({vectorised, unsliced, sound, classes}),
              made_up_results(has_results ? std::vector{four_rows()[0]} : std::vector<MadeUpRow>{}, {90}, {2, 8, 0})});
    const std::string oldest = rows_on("2.8", header);
    EXPECT_EQ(occurrences(oldest, "threads = 864"), 1);
    EXPECT_EQ(occurrences(oldest, "threads = 992") + occurrences(oldest, "threads = 928"), 0);
    EXPECT_EQ(occurrences(rows_on("2.8", "tuning_native.cuh"), "threads = 992"), 0);
  }
  const std::string newer = rows_on("3.5", header);
  EXPECT_EQ(occurrences(newer, "threads = 992"), 1);
  EXPECT_EQ(occurrences(newer, "threads = 928"), 0);
  EXPECT_EQ(occurrences(rows_on("3.5", "tuning_native.cuh"), "threads = 992"), 1);
  EXPECT_EQ(occurrences(rows_on("3.0", header), "threads = 928"), 1);
}

} // namespace
} // namespace primtune::testing
