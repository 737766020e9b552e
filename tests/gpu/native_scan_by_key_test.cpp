// The native scan by key behind CUB's and Thrust's calls on a real GPU. native_test.cpp launches its kernels directly.
#include "consumers/consumer.hpp"
#include "gpu/on_a_gpu.hpp"

namespace primtune::testing {
namespace {

std::vector<MadeUpRow> keyed_scan_classes() {
  return {made_up_classes("sbk.i32.i32.sum", "inclusive.offset32", 8000, false),
          made_up_classes("sbk.i32.constant_i32.sum", "inclusive.offset32", 500, true),
          made_up_class_row("sbk.any32.any32.any")};
}

using NativeScanByKeyOnAGpu = NativeGpu;

// Stock shows that the parts expect what it gives.
TEST_F(NativeScanByKeyOnAGpu, ItAgreesWithPlainLoopsInPlaceInGraphsAndPast32Bits) {
  generate(on_every_cccl(keyed_scan_classes(), info_.arch));
  const Strings native = own_arch() + with_native_rows();
  Strings parts{"calls", "graphs"};
  if (info_.free_bytes > std::uint64_t{8} << 30U) {
    parts.emplace_back("huge");
  }
  expect_parts_to_hold("scan_by_key.cu",
                       {{own_arch(), parts}, {native, parts}, {native + on_the_newest_cccl(), parts}});
}

// It needs no GPU.
using NativeScanByKeyBuild = Consumer;

TEST_F(NativeScanByKeyBuild, ItCompilesBehindThePublicCallsAndInARelocatableFatBinary) {
  generate(on_every_cccl(keyed_scan_classes()));
  EXPECT_TRUE(exits(run(native_proof_build("scan_by_key.cu", Strings{"-arch=sm_90"} + with_native_rows())), 0));
  ASSERT_TRUE(exits(nvcc("scan_by_key/calls.cu", as_a_relocatable_fat_binary()), 0));
  EXPECT_THAT(read_file(path("calls.compute_90.ptx")), HasSubstr("NumberRuns"));
}

} // namespace
} // namespace primtune::testing
