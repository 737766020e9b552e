// The native kernels on a real GPU. tests/native runs them on an emulated one.
#include "base/process.hpp"
#include "gpu/on_a_gpu.hpp"
#include "jit/toolkit.hpp"

namespace primtune::testing {
namespace {

Strings proof_build(const std::string& nvcc, const Strings& flags) {
  return Strings{nvcc,
                 "-std=c++20",
                 "--Werror=all-warnings",
                 source_path("tests/gpu/programs/native/proof.cu"),
                 "-o",
                 "proof",
                 "-I",
                 source_path("."),
                 "-I",
                 source_path("kernels"),
                 "-I",
                 source_path("tests")} +
         flags;
}

class NativeOnAGpu : public Gpu {
protected:
  void SetUp() override {
    Gpu::SetUp();
    if (!IsSkipped() && info_.arch < Arch{80}) {
      GTEST_SKIP() << "they need sm_80";
    }
  }

  [[nodiscard]] Ran build(const Strings& flags) const { return run(proof_build(builder_->toolchain().driver, flags)); }
};

TEST_F(NativeOnAGpu, TheyAndCubAgreeWithPlainLoops) {
  ASSERT_TRUE(exits(build({"-arch=" + info_.arch.name(), "-DWITH_CUB"}), 0));
  EXPECT_TRUE(exits(run({"./proof", "cases"}), 0));
  EXPECT_TRUE(exits(run({"./proof", "cub"}), 0));
}

// Code for sm_80 launches in another way, whatever card runs it.
TEST_F(NativeOnAGpu, TheyHoldInGraphsOnSeveralStreamsAndPast32Bits) {
  for (const std::string& arch : {info_.arch.name(), std::string("sm_80")}) {
    ASSERT_TRUE(exits(build({"-arch=" + arch}), 0));
    EXPECT_TRUE(exits(run({"./proof", "graphs"}), 0)) << arch;
    EXPECT_TRUE(exits(run({"timeout", "300", "./proof", "soak"}), 0)) << arch;
    if (info_.free_bytes > std::uint64_t{20} << 30U) {
      EXPECT_TRUE(exits(run({"./proof", "huge"}), 0)) << arch;
    }
  }
}

TEST_F(NativeOnAGpu, TheyAreCleanUnderComputeSanitizer) {
  if (!find_on_path("compute-sanitizer")) {
    GTEST_SKIP() << "compute-sanitizer is not on the PATH";
  }
  ASSERT_TRUE(exits(build({"-arch=" + info_.arch.name()}), 0));
  for (const char* tool : {"memcheck", "racecheck", "initcheck"}) {
    const Ran ran = run({"compute-sanitizer", "--tool", tool, "--error-exitcode", "1", "./proof", "cases", "30"});
    EXPECT_TRUE(exits(ran, 0)) << tool;
    EXPECT_THAT(ran.out, Not(HasSubstr("Warning")));
  }
}

// It needs no GPU.
using NativeBuild = Sandbox;

TEST_F(NativeBuild, TheyCompileForSm80AndTheNewestArchitecture) {
  const Strings flags{"-c", "-gencode=arch=compute_80,code=sm_80", "-gencode=arch=compute_120,code=sm_120"};
  EXPECT_TRUE(exits(run(proof_build(find_toolkit({}).nvcc, flags)), 0));
}

} // namespace
} // namespace primtune::testing
