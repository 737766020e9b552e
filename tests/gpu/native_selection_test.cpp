// The native selection on a real GPU. tests/native/selection runs it on an emulated one.
#include "consumers/consumer.hpp"
#include "gpu/on_a_gpu.hpp"

namespace primtune::testing {
namespace {

Strings selection_proof_build(const Strings& flags) { return native_proof_build("selection.cu", flags); }

// For the program's calls of CUB and Thrust.
std::vector<MadeUpRow> selection_classes() {
  return {made_up_classes("unique.i32", "offset64", 100'000, true),
          made_up_classes("ubk.i32.i64", "offset32", 100'000, true), made_up_class_row("unique.any32"),
          made_up_class_row("select.any32"), made_up_class_row("flagged.any32.any64")};
}

using NativeSelectionOnAGpu = NativeGpu;

// Stock shows that the parts expect what it gives. The newest Thrust has no unique kernel of its own.
TEST_F(NativeSelectionOnAGpu, ItAgreesWithPlainLoopsInPlaceAndPast32Bits) {
  generate(on_every_cccl(selection_classes(), info_.arch));
  const Strings native = own_arch() + with_native_rows();
  const std::map<Strings, Strings> parts_by_flags{{own_arch(), {"uniques", "selections", "huge"}},
                                                  {{"-arch=sm_80"}, {"cases"}},
                                                  {native, {"cases", "uniques", "selections", "huge"}},
                                                  {native + on_the_newest_cccl(), {"uniques", "selections", "huge"}}};
  expect_parts_to_hold("selection.cu", parts_by_flags);
}

TEST_F(NativeSelectionOnAGpu, ItIsCleanUnderComputeSanitizer) {
  expect_clean_under_sanitizer(selection_proof_build(own_arch()), {"cases", "20"});
}

// It needs no GPU.
using NativeSelectionBuild = Consumer;

TEST_F(NativeSelectionBuild, ItCompilesForSm80AndBehindThrustAndInARelocatableFatBinary) {
  EXPECT_TRUE(exits(run(selection_proof_build({"-arch=sm_80"})), 0));
  generate(on_every_cccl(selection_classes()));
  EXPECT_TRUE(exits(run(selection_proof_build(Strings{"-arch=sm_90"} + with_native_rows() + on_the_newest_cccl())), 0));
  ASSERT_TRUE(exits(nvcc("native_selections.cu", as_a_relocatable_fat_binary()), 0));
  EXPECT_THAT(read_file(path("native_selections.compute_90.ptx")), HasSubstr("Compaction"));
}

} // namespace
} // namespace primtune::testing
