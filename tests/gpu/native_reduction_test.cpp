// The native segmented reduction on a real GPU. tests/native/segmented_reduce runs it on an emulated one.
#include "consumers/consumer.hpp"
#include "gpu/on_a_gpu.hpp"
#include "support/made_up_reductions.hpp"

namespace primtune::testing {
namespace {

Strings reduction_proof_build(const Strings& flags) { return native_proof_build("segmented_reduce.cu", flags); }

// For the program's calls of CUB.
std::vector<MadeUpRow> reduction_classes() {
  return {made_up_reduction("f32.sum", "offset32"), made_up_reduction("f32.argmax", "offset32"),
          made_up_reduction_class("any64")};
}

using NativeReductionOnAGpu = NativeGpu;

// Stock shows that the parts expect what it gives. One block of it would take too long over the huge segments.
// The newest CCCL has the overloads for segments of one size.
TEST_F(NativeReductionOnAGpu, ItAgreesWithPlainLoopsOnSeveralStreamsInGraphsAndPast32Bits) {
  generate(on_every_cccl(reduction_classes(), info_.arch));
  const Strings native = own_arch() + with_native_rows();
  const std::map<Strings, Strings> parts_by_flags{
      {own_arch() + on_the_newest_cccl(), {"streams", "graphs", "sizes"}},
      {{"-arch=sm_80"}, {"cases"}},
      {native, {"cases", "streams", "graphs", "huge"}},
      {native + on_the_newest_cccl(), {"streams", "graphs", "huge", "sizes"}}};
  expect_parts_to_hold("segmented_reduce.cu", parts_by_flags);
}

TEST_F(NativeReductionOnAGpu, ItIsCleanUnderComputeSanitizer) {
  expect_clean_under_sanitizer(reduction_proof_build(own_arch()), {"cases", "20"});
}

// It needs no GPU.
using NativeReductionBuild = Consumer;

TEST_F(NativeReductionBuild, ItCompilesForSm80AndTheNewestArchitectureAndInARelocatableFatBinary) {
  for (const char* arch : {"-arch=sm_80", "-arch=sm_120"}) {
    EXPECT_TRUE(exits(run(reduction_proof_build({arch})), 0)) << arch;
  }
  generate(on_every_cccl(reduction_classes()));
  const Strings native = Strings{"-arch=sm_90"} + with_native_rows() + on_the_newest_cccl();
  EXPECT_TRUE(exits(run(reduction_proof_build(native)), 0));
  ASSERT_TRUE(exits(nvcc("native_reductions.cu", as_a_relocatable_fat_binary() + on_the_newest_cccl()), 0));
  EXPECT_THAT(read_file(path("native_reductions.compute_90.ptx")), HasSubstr("reduce_segments"));
  EXPECT_THAT(read_file(path("native_reductions.compute_75.ptx")), HasSubstr("board_memory"));
}

} // namespace
} // namespace primtune::testing
