// The native kernels on a real GPU. tests/native runs them on an emulated one.
#include "base/parallel.hpp"
#include "base/process.hpp"
#include "consumers/consumer.hpp"
#include "gpu/on_a_gpu.hpp"
#include "model/workload_names.hpp"
#include "platforms/cuda/toolkit.hpp"
#include "support/made_up.hpp"

namespace primtune::testing {
namespace {

class NativeOnAGpu : public NativeGpu {
protected:
  // Each build is a program of that name, and they are built side by side.
  void build(const std::map<std::string, Strings>& builds) const {
    parallel_for(builds.size(), builds.size(), [&](std::size_t i) {
      const auto& [name, flags] = *std::next(builds.begin(), static_cast<std::ptrdiff_t>(i));
      EXPECT_TRUE(exits(run(native_proof_build("proof.cu", flags, name)), 0)) << name;
    });
  }

  // The flags of a build whose sums and run lengths all have size classes, with crossovers among the cases' sizes.
  [[nodiscard]] Strings through_size_classes() const {
    std::vector<MadeUpRow> rows;
    for (const std::string& name :
         split("scan.i8.sum scan.i16.sum scan.f64.sum scan.i128.sum rle.i8.i32 rle.i16.i32 rle.i32.i32 "
               "rle.i128.i32 rle.f32.i32 rle.i8.i64 ntr.i8.i64 ntr.i16.i64 ntr.f64.i64 rbk.f32.f64.sum rbk.i8.i8.sum",
               ' ')) {
      const Workload workload = parse_workload(name);
      // The chains, which alone go past 32 bits, are of bytes.
      const bool is_of_bytes = workload.bytes(0) == 1;
      for (const Form& form : workload.forms(builder_->series())) {
        rows.push_back(made_up_classes(name, form.name, is_of_bytes ? 5000 : 500, is_of_bytes || name.size() % 2 == 0));
      }
    }
    write_results(path("results.json"), on_every_cccl(rows, info_.arch));
    EXPECT_TRUE(exits(primtune({"generate", "--results", "results.json"}), 0));
    // The cases must see the headers' copy of the kernels, and no second one.
    return own_arch() + Strings{"-DWITH_CUB", "-DPRIMTUNE_NATIVE", "-Igenerated", "-Igenerated/primtune"};
  }

  void expect_to_hold(const std::string& program) const {
    for (const char* part : {"cases", "graphs", "soak", "huge"}) {
      if (part != std::string("huge") || info_.free_bytes > std::uint64_t{20} << 30U) {
        EXPECT_TRUE(exits(run({"timeout", "300", "./" + program, part}), 0)) << program << " " << part;
      }
    }
  }
};

// Code for sm_80 launches in another way, whatever card runs it.
TEST_F(NativeOnAGpu, TheyAndCubAgreeWithPlainLoopsInGraphsOnSeveralStreamsAndPast32Bits) {
  build({{"alone", own_arch()},
         {"for_sm_80", {"-arch=sm_80"}},
         {"stock", own_arch() + Strings{"-DWITH_CUB"}},
         {"classes", through_size_classes()}});
  EXPECT_THAT(read_file(path("classes")), HasSubstr("run_tiles"));
  EXPECT_TRUE(exits(run({"./stock", "cases"}), 0));
  for (const char* program : {"alone", "for_sm_80", "classes"}) {
    expect_to_hold(program);
  }
}

TEST_F(NativeOnAGpu, TheyAreCleanUnderComputeSanitizer) {
  expect_clean_under_sanitizer(native_proof_build("proof.cu", own_arch()), {"cases", "30"});
}

TEST_F(NativeOnAGpu, ThrustFuturesAndOtherIteratorsGiveTheRightResults) {
  write_results(path("results.json"), on_every_cccl(rows_with_classes(), info_.arch));
  ASSERT_TRUE(exits(primtune({"generate", "--results", "results.json"}), 0));
  // The last is a fat binary, and so asks at run time which code the card takes.
  const std::vector<Strings> builds{
      own_arch(),
      own_arch() + Strings{"-rdc=true", "-DFROM_A_KERNEL"},
      own_arch() + Strings{"-rdc=true", "-G"},
      {"-gencode=arch=compute_75,code=sm_75", fmt::format("-gencode=arch=compute_{0},code=sm_{0}", info_.arch.number)}};
  parallel_for(builds.size(), builds.size(), [&](std::size_t i) {
    const std::string name = "./build" + std::to_string(i);
    const Strings command{builder_->toolchain().driver,
                          source_path("tests/consumers/programs/size_classes.cu"),
                          "-DPRIMTUNE_NATIVE",
                          "-Igenerated",
                          "-o",
                          name};
    EXPECT_TRUE(exits(run(command + builds[i]), 0));
    EXPECT_TRUE(exits(run({name}), 0)) << join(builds[i], " ");
  });
}

// It needs no GPU.
using NativeBuild = Sandbox;

TEST_F(NativeBuild, TheyCompileForSm80AndTheNewestArchitecture) {
  for (const char* arch : {"-arch=sm_80", "-arch=sm_120"}) {
    EXPECT_TRUE(exits(run(native_proof_build("proof.cu", {"-cubin", arch})), 0)) << arch;
  }
}

} // namespace
} // namespace primtune::testing
