// Builds with PRIMTUNE_NATIVE. tests/gpu runs the same program.
#include "consumers/consumer.hpp"
#include "model/workload_names.hpp"
#include "platforms/cuda/toolkit.hpp"
#include "tune/confirming/shipped_build.hpp"

namespace primtune::testing {
namespace {

std::size_t kernels_with(const std::string& ptx, const std::string& piece) { return kernel_names(ptx, piece).size(); }

// For the calls of programs/class_calls.cuh. Those of an int in size_classes.cu have none.
std::vector<MadeUpRow> class_rows() {
  return mapped(
      Strings{"scan.any64.any", "scan.any256.any", "rle.any64.any32", "ntr.any64.any32", "rbk.any32.any64.any"},
      made_up_class_row);
}

// Each call keeps the kernels that it has in `stock`, and one that takes a class row has the row's two as well.
void expect_class_rows(const std::string& ptx, const std::string& stock) {
  for (const auto& [call, added] : {std::pair("scan_with_a_lambda", 2),
                                    {"8InEncode", 2},
                                    {"16InNonTrivialRuns", 2},
                                    {"13InReduceByKey", 2},
                                    {"20InThrustsReduceByKey", 2},
                                    {"13InThrustsScan", 2},
                                    {"15StartsWithAByte", 4},
                                    {"19AfterTwoConversions", 2},
                                    {"10FortyBytes", 0},
                                    {"7OwnCopy", 0}}) {
    std::set<std::string> names = kernel_names(ptx, call);
    EXPECT_EQ(std::erase_if(names, [](const std::string& name) { return occurrences(name, "run_tiles") != 0; }), added)
        << call;
    EXPECT_FALSE(names.empty()) << call;
    // With policy selectors, a call that has a row reaches stock's kernel through a selector of another name.
    EXPECT_EQ(names.size(), kernels_with(stock, call)) << call;
    EXPECT_TRUE(added > 0 || names == kernel_names(stock, call)) << call;
  }
}

std::vector<MadeUpRow> with_plain_rows(std::vector<MadeUpRow> rows) {
  std::ranges::copy(four_rows(), std::back_inserter(rows));
  return rows;
}

// As made_up_classes() has it: 96 threads and 3 items.
constexpr const char* class_row = "ILi900ELi96ELi3E";

using ClassesOnEachCccl = OnEachCccl;

TEST_P(ClassesOnEachCccl, TheyReachCubsCallsAndThrustsAndNoOthers) {
  std::vector<MadeUpRow> rows = with_plain_rows(rows_with_classes());
  std::ranges::copy(class_rows(), std::back_inserter(rows));
  generate(on_every_cccl(rows));
  const Strings shared = Strings{"-arch=compute_90", "-std=c++17", "--extended-lambda"} + quickly_with(cccl());
  const Strings flags{"-c", "--keep", "-DPRIMTUNE_NATIVE", "-DWITH_CLASS_CALLS", "-Igenerated"};
  const std::string object = compiled("size_classes.cu", flags + shared);
  expect_launchers_to_name_their_architectures(object);
  const std::string ptx = read_file(path("size_classes.ptx"));
  expect_class_rows(ptx, compiled("class_calls.cuh", shared + Strings{"-x", "cu", "-ptx", "-w"}));
  for (const MadeUpRow& row : rows_with_classes()) {
    EXPECT_THAT(object, HasSubstr(row.signature())) << row.workload;
  }
  // Beside those of the nine calls with class rows. The scan of a reverse iterator would be a fifth.
  EXPECT_EQ(kernels_with(ptx, "run_tiles") - (9UL * 2), 4);
  // Thrust has its own kernel in the place of CUB's.
  EXPECT_GE(kernels_with(ptx, class_row), 3);
  for (const MadeUpRow& hidden : four_rows()) {
    EXPECT_EQ(kernels_with(ptx, hidden.signature()), 0) << hidden.workload;
  }
}

INSTANTIATE_TEST_SUITE_P(Cccl, ClassesOnEachCccl, ::testing::ValuesIn(cccl_versions()), version_test_name);

using Panels = OnEachCccl;

// All that confirming a class row builds.
TEST_P(Panels, EveryStandInCompilesAsStockAndAsShipped) {
  Builder builder({{build_path("primtune"), "--compile-worker"}, {cccl()}, path("cache"), 1}, {90});
  for (const std::string widths : {"scan.any16.any", "rle.any64.any32", "ntr.any8.any64", "rbk.any32.any256.any"}) {
    const MadeUpRow made_up = made_up_class_row(widths);
    const Call call = Call::first_of(parse_workload(made_up.workload));
    EXPECT_EQ(builder.stock(call).program.rest_of_panel.size(), 5) << widths;
    const Build shipped = build_as_shipped(builder, {{call, parse_row(call.workload, made_up.values)}});
    ASSERT_TRUE(shipped.succeeded()) << widths << '\n' << shipped.log;
    EXPECT_NE(occurrences(read_file(shipped.path), made_up.signature()), 0) << widths;
  }
}

INSTANTIATE_TEST_SUITE_P(Cccl, Panels, ::testing::Values(cccl_versions().front(), cccl_versions().back()),
                         version_test_name);

using Classes = Consumer;

TEST_F(Classes, WithoutTheFlagTheyChangeNoCode) {
  const auto code = [&](const std::vector<MadeUpRow>& rows) {
    generate({made_up_results(rows)});
    return compiled("size_classes.cu", Strings{"-arch=sm_90", "-ptx", "-Igenerated"} + quickly());
  };
  const std::string plain = code(four_rows());
  EXPECT_EQ(kernels_with(plain, four_rows()[2].signature()), 1);
  EXPECT_EQ(kernels_with(plain, four_rows()[1].signature()), 0) << "Thrust keeps its own kernel";
  std::vector<MadeUpRow> rows = with_plain_rows(rows_with_classes());
  rows.push_back(made_up_class_row("scan.any32.any"));
  EXPECT_TRUE(code(rows) == plain);
}

TEST_F(Classes, AFatBinaryWithRelocatableCodeAndAWrappedNamespaceHasBothWays) {
  generate({made_up_results(with_plain_rows(rows_with_classes()))});
  ASSERT_TRUE(
      exits(nvcc("size_classes.cu", {"-gencode=arch=compute_75,code=sm_75", "-gencode=arch=compute_90,code=compute_90",
                                     "-rdc=true", "-DFROM_A_KERNEL", "-DTHRUST_CUB_WRAPPED_NAMESPACE=theirs", "-c",
                                     "--keep", "-DPRIMTUNE_NATIVE", "-Igenerated"}),
            0));
  const std::string ptx = read_file(path("size_classes.compute_90.ptx"));
  EXPECT_GE(kernels_with(ptx, "run_tiles"), 4);
  // An object for sm_90 alone must not be linked to these.
  EXPECT_EQ(kernels_with(ptx, "TargetsIJLi750ELi900E"), kernels_with(ptx, "run_tiles"));
  EXPECT_EQ(kernels_with(ptx, four_rows()[2].signature()), 1);
  EXPECT_THAT(ptx, HasSubstr("cp.async"));
  EXPECT_THAT(read_file(path("size_classes.compute_75.ptx")), Not(HasSubstr("cp.async")));
}

TEST_F(Classes, ADebugBuildWithRelocatableCodeLinks) {
  generate({made_up_results({{"native_scan.i64.sum", "inclusive.offset32",
                              "native threads=1024 items=2 steps=1 entry_bytes=32 first_pause_ns=0 pause_ns=50"}})});
  write_file(
      path("debug.cu"),
      "#include <cub/device/device_scan.cuh>\n"
      "int main() { size_t bytes; long* items{}; return cub::DeviceScan::InclusiveSum(nullptr, bytes, items, 9); }\n");
  EXPECT_THAT(compiled(path("debug.cu"), {"-arch=sm_90", "-G", "-rdc=true", "-DPRIMTUNE_NATIVE", "-Igenerated"}),
              HasSubstr("run_tiles"));
}

TEST_F(Classes, VerifyExpectsThemOnlyOfABuildWithTheFlag) {
  generate({made_up_results({rows_with_classes()[2], four_rows()[3]})});
  const Ran native = primtune({"verify", "--no-gpu", "--native", "--only", "ntr.*"});
  EXPECT_TRUE(exits(native, 0));
  EXPECT_THAT(native.out, HasSubstr("\nnative_ntr.i32.i32"));
  EXPECT_THAT(native.out, Not(HasSubstr("\nntr.i32.i32")));

  const Ran lacking = primtune({"verify", "--no-gpu", "--native", "--", "-arch=sm_90"});
  EXPECT_TRUE(exits(lacking, 1));
  EXPECT_THAT(lacking.err, HasSubstr("lack -DPRIMTUNE_NATIVE"));
  EXPECT_THAT(lacking.out, Not(HasSubstr("native_ntr")));
}

TEST_F(Classes, ABuildIsToldOfMissingOnesOnlyIfItAskedForThem) {
  const auto messages = [&](const Strings& flags) {
    write_file(path("gate.cu"), "#include <primtune/detail/gate.cuh>\n");
    const Ran ran = run(Strings{find_toolkit({}).nvcc, "-arch=sm_90", "-c", "-Igenerated", "gate.cu"} + flags);
    EXPECT_TRUE(exits(ran, 0));
    return ran.out + ran.err;
  };
  generate({made_up_results(four_rows())});
  EXPECT_THAT(messages({"-DPRIMTUNE_NATIVE"}), HasSubstr("have no native rows"));
  generate({made_up_results(four_rows()), made_up_results(with_plain_rows(rows_with_classes()), {90}, {3, 5, 0})});
  EXPECT_THAT(messages({"-DPRIMTUNE_NATIVE"}), HasSubstr("were not confirmed on this CCCL"));
  EXPECT_EQ(messages({}), "");
}

} // namespace
} // namespace primtune::testing
