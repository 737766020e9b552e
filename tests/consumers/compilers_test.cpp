// The real compilers, driven the quick ways, must give what the plain ways give.
#include "compile/builder.hpp"
#include "consumers/consumer.hpp"
#include "model/workload_names.hpp"
#include "platforms/cuda/toolkit.hpp"

namespace primtune::testing {
namespace {

using Compilers = Consumer;

TEST_F(Compilers, NvccsPassesSideBySideGiveTheSameDeviceCodeAndAWorkingProgram) {
  write_file(path("kernel.cu"), "static __global__ void twice(int* x) { *x *= 2; }\n"
                                "int main(int count, char**) { if (count > 1) twice<<<1, 1>>>(nullptr); return 7; }\n");
  const auto command = [&](const std::string& name) {
    fs::create_directory(path(name));
    return Strings{find_toolkit(std::nullopt).nvcc,
                   "-arch=sm_90",
                   "--keep",
                   "--keep-dir=" + path(name).string(),
                   path("kernel.cu"),
                   "-o",
                   path(name) / "program"};
  };
  ASSERT_TRUE(exits(run(command("plain")), 0));
  ASSERT_TRUE(run_passes_side_by_side(command("overlapped"), path()).has_value());
  EXPECT_TRUE(read_file(path("overlapped/kernel.ptx")) == read_file(path("plain/kernel.ptx")));
  EXPECT_TRUE(exits(run({"overlapped/program"}), 7));

  EXPECT_FALSE(
      run_passes_side_by_side(command("two") + Strings{"-gencode=arch=compute_80,code=sm_80"}, path()).has_value());
  write_file(path("kernel.cu"), "not C++");
  EXPECT_FALSE(run_passes_side_by_side(command("broken"), path()).has_value());
}

TEST_F(Compilers, VariantsThatShareAProgramAreEachAsTheyWouldBeAlone) {
  const Workload workload = parse_workload("scan.i32.sum");
  const auto built_in = [&](const std::string& cache, const std::vector<Policy>& policies) {
    Builder builder({{build_path("primtune"), "--compile-worker"}, {}, path(cache), 1}, {90});
    std::vector<Variant> variants(policies.size());
    builder.variants({Call::first_of(workload)}, workload.library(), policies, 128 * 7, RuntimeAxes::left_open,
                     [&](std::size_t i, const Variant& variant) { variants[i] = variant; });
    return variants;
  };
  // The last is just too large for shared memory, which only compiling shows.
  const std::vector<Policy> policies{{128, 7, 4, 0, 2, 1, 200, 900, 4},
                                     {128, 7, 4, 0, 2, 0, 0, 400, 4},
                                     {256, 21, 0, 0, 2, 1, 200, 900, 4},
                                     {384, 32, 4, 0, 2, 1, 200, 900, 4}};
  const std::vector<Variant> variants = built_in("cache", policies);
  EXPECT_EQ(variants[0].program.launches.back().kernel, variants[1].program.launches.back().kernel);
  EXPECT_EQ(variants[0].build.path, variants[2].build.path);
  EXPECT_NE(variants[0].build.resources, variants[2].build.resources);
  EXPECT_EQ(variants[3].build.outcome, Outcome::pruned);

  EXPECT_TRUE(built_in("cache", {policies[2]}).front().build.was_cached);
  EXPECT_EQ(built_in("empty", {policies[2]}).front().build.resources, variants[2].build.resources);
}

// tests/toolchains.cmake alone runs these. The two that name a toolchain show that its variables take effect.
using OtherToolchain = Consumer;

TEST_F(OtherToolchain, IsCuda12) {
  EXPECT_THAT(primtune({"doctor"}).out,
              ::testing::ContainsRegex("Toolkit +ok +12\\.9\\.(.|\n)*NVRTC +ok .*\nnvcc +ok "));
}

TEST_F(OtherToolchain, TakesShippedRows) {
  const Ran ran = primtune({"verify", "--no-gpu", "--only", "scan.i8.sum", "--only", "rle.i8.i32", "--only",
                            "rbk.i32.f32.sum", "--", "-arch=sm_90", "-I", source_path("generated")});
  EXPECT_TRUE(exits(ran, 0));
  EXPECT_THAT(ran.out, ::testing::ContainsRegex("rle.i8.i32 +offset32 +sm_90 +yes"));
}

TEST_F(OtherToolchain, IsClang) {
  write_file(path("host.cu"), "#ifndef __clang__\n#error the host compiler is not Clang\n#endif\n");
  EXPECT_TRUE(exits(run({find_cuda().nvcc, "-c", "host.cu"}), 0));
}

} // namespace
} // namespace primtune::testing
