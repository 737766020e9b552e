// Builds with PRIMTUNE_NATIVE. tests/gpu runs the same program.
#include "consumers/consumer.hpp"
#include "platforms/cuda/toolkit.hpp"

namespace primtune::testing {
namespace {

// The names of the kernels in PTX that hold `piece`.
std::size_t kernels_with(const std::string& ptx, const std::string& piece) {
  return static_cast<std::size_t>(std::ranges::count_if(split(ptx, '\n'), [&](const std::string& line) {
    return line.find(".entry ") != std::string::npos && line.find(piece) != std::string::npos;
  }));
}

std::vector<MadeUpRow> with_plain_rows(std::vector<MadeUpRow> rows) {
  std::ranges::copy(four_rows(), std::back_inserter(rows));
  return rows;
}

// As made_up_classes() has it: 96 threads and 3 items.
constexpr const char* class_row = "ILi900ELi96ELi3E";

using ClassesOnEachCccl = OnEachCccl;

TEST_P(ClassesOnEachCccl, TheyReachCubsCallsAndThrustsAndNoOthers) {
  generate(on_every_cccl(with_plain_rows(rows_with_classes())));
  const Strings flags{"-arch=compute_90", "-std=c++17", "-c", "--keep", "-DPRIMTUNE_NATIVE", "-Igenerated"};
  const std::string object = compiled("size_classes.cu", flags + quickly_with(cccl()));
  const std::string ptx = read_file(path("size_classes.ptx"));
  for (const MadeUpRow& row : rows_with_classes()) {
    EXPECT_THAT(object, HasSubstr(row.signature())) << row.workload;
  }
  // The scan of a reverse iterator would be a fifth.
  EXPECT_EQ(kernels_with(ptx, "run_tiles"), 4);
  EXPECT_GE(kernels_with(ptx, class_row), 4);
  for (const MadeUpRow& hidden : four_rows()) {
    EXPECT_EQ(kernels_with(ptx, hidden.signature()), 0) << hidden.workload;
  }
}

INSTANTIATE_TEST_SUITE_P(Cccl, ClassesOnEachCccl, ::testing::ValuesIn(cccl_versions()), version_test_name);

using Classes = Consumer;

TEST_F(Classes, WithoutTheFlagTheyChangeNoCode) {
  const auto code = [&](const std::vector<MadeUpRow>& rows) {
    generate({made_up_results(rows)});
    return compiled("size_classes.cu", Strings{"-arch=sm_90", "-ptx", "-Igenerated"} + quickly());
  };
  const std::string plain = code(four_rows());
  EXPECT_EQ(kernels_with(plain, four_rows()[2].signature()), 1);
  EXPECT_EQ(kernels_with(plain, four_rows()[1].signature()), 0) << "Thrust keeps its own kernel";
  EXPECT_TRUE(code(with_plain_rows(rows_with_classes())) == plain);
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
  EXPECT_EQ(kernels_with(ptx, "TargetsIJLi750ELi900E"),
            kernels_with(ptx, "run_tiles") + kernels_with(ptx, "clear_states"));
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
