// The native segmented sort on a real GPU. tests/native/sort runs it on an emulated one.
#include "consumers/consumer.hpp"
#include "gpu/on_a_gpu.hpp"

namespace primtune::testing {
namespace {

Strings sort_proof_build(const Strings& flags) { return native_proof_build("sort_proof.cu", flags); }

Strings with_sort_classes() { return Strings{"-DWITH_CUB"} + with_native_rows(); }

// For the types of the cases.
std::vector<MadeUpRow> sort_classes() {
  return {made_up_sort("i32.i32", "ascending.offset32"), made_up_sort("f32.i64", "descending.offset32"),
          made_up_sort("f64.i32", "ascending.offset32"), made_up_sort("f16.i128", "ascending.offset32"),
          made_up_sort("i8.i16", "descending.offset32")};
}

using NativeSortOnAGpu = NativeGpu;

// Stock's radix sort shows that the cases expect what it gives. Code for sm_80 launches in another way.
TEST_F(NativeSortOnAGpu, ItAndBothOfCubsCallsAgreeWithTheStandardLibraryAlsoInGraphs) {
  generate(on_every_cccl(sort_classes(), info_.arch));
  for (const Strings& flags :
       {own_arch(), Strings{"-arch=sm_80"}, own_arch() + Strings{"-DWITH_CUB"}, own_arch() + with_sort_classes()}) {
    ASSERT_TRUE(exits(run(sort_proof_build(flags)), 0));
    EXPECT_TRUE(exits(run({"timeout", "200", "./proof"}), 0)) << join(flags, " ");
  }
}

TEST_F(NativeSortOnAGpu, ItIsCleanUnderComputeSanitizer) {
  expect_clean_under_sanitizer(sort_proof_build(own_arch()), {"4"});
}

// It needs no GPU.
using NativeSortBuild = Consumer;

TEST_F(NativeSortBuild, ItCompilesForSm80AndTheNewestArchitectureAndServesEachTypeOfTheCases) {
  for (const char* arch : {"-arch=sm_80", "-arch=sm_120"}) {
    EXPECT_TRUE(exits(run(sort_proof_build({"-cubin", arch})), 0)) << arch;
  }
  generate(on_every_cccl(sort_classes()));
  ASSERT_TRUE(exits(run(sort_proof_build(Strings{"-ptx", "-arch=sm_90"} + with_sort_classes() + quickly())), 0));
  EXPECT_EQ(occurrences(read_file(path("proof")), ".entry _ZN8primtune6native18sort_long_segments"),
            sort_classes().size());
}

} // namespace
} // namespace primtune::testing
