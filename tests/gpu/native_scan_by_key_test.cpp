// The native scan by key behind CUB's and Thrust's calls on a real GPU. native_test.cpp launches its kernels directly.
#include "consumers/consumer.hpp"
#include "gpu/on_a_gpu.hpp"

namespace primtune::testing {
namespace {

Strings keyed_scan_build(const Strings& flags) { return native_proof_build("scan_by_key.cu", flags); }

std::vector<MadeUpRow> keyed_scan_classes() {
  return {made_up_classes("sbk.i32.i32.sum", "inclusive.offset32", 8000, false),
          made_up_classes("sbk.i32.constant_i32.sum", "inclusive.offset32", 500, true),
          made_up_class_row("sbk.any32.any32.any")};
}

using NativeScanByKeyOnAGpu = NativeGpu;

// Stock shows that the parts expect what it gives.
TEST_F(NativeScanByKeyOnAGpu, ItAgreesWithPlainLoopsInPlaceInGraphsAndPast32Bits) {
  generate(on_every_cccl(keyed_scan_classes(), info_.arch));
  const Strings stock{"-arch=" + info_.arch.name()};
  const Strings native = stock + with_native_rows();
  for (const Strings& flags :
       {stock, native, native + Strings{"-I" + build_path("cccl/" + cccl_versions().back()).string()}}) {
    ASSERT_TRUE(exits(run(keyed_scan_build(flags)), 0));
    for (const std::string part : {"calls", "graphs", "huge"}) {
      if (part != "huge" || info_.free_bytes > std::uint64_t{8} << 30U) {
        EXPECT_TRUE(exits(run({"timeout", "100", "./proof", part}), 0)) << part << " with " << join(flags, " ");
      }
    }
  }
}

// It needs no GPU.
using NativeScanByKeyBuild = Consumer;

TEST_F(NativeScanByKeyBuild, ItCompilesBehindThePublicCallsAndInARelocatableFatBinary) {
  generate(on_every_cccl(keyed_scan_classes()));
  EXPECT_TRUE(exits(run(keyed_scan_build(Strings{"-arch=sm_90"} + with_native_rows())), 0));
  const Strings fat{"-gencode=arch=compute_75,code=sm_75",
                    "-gencode=arch=compute_90,code=sm_90",
                    "-rdc=true",
                    "-DPRIMTUNE_NATIVE",
                    "-Igenerated",
                    "-DTHRUST_CUB_WRAPPED_NAMESPACE=theirs",
                    "-c",
                    "--keep"};
  ASSERT_TRUE(exits(nvcc("scan_by_key/calls.cu", fat), 0));
  EXPECT_THAT(read_file(path("calls.compute_90.ptx")), HasSubstr("NumberRuns"));
}

} // namespace
} // namespace primtune::testing
