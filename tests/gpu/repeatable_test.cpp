// That sums which round repeat on a real GPU with PRIMTUNE_REPEATABLE, and do not with stock.
#include "consumers/consumer.hpp"
#include "gpu/on_a_gpu.hpp"
#include "platforms/cuda/toolkit.hpp"

namespace primtune::testing {
namespace {

Strings repeatable_build(Arch arch, bool has_guarantee) {
  const Strings guarantee{"-Igenerated", "-DPRIMTUNE_REPEATABLE"};
  return Strings{find_toolkit({}).nvcc,
                 "-arch=" + arch.name(),
                 "--Werror=all-warnings",
                 source_path("tests/gpu/programs/repeatable.cu"),
                 "-o",
                 "repeatable"} +
         (has_guarantee ? guarantee : Strings{});
}

// The exact rows leave most of the program's sizes to stock or to a policy.
std::vector<MadeUpRow> rows_that_round() {
  return {made_up_classes("scan.f32.sum", "inclusive.offset32", 100'000, false),
          made_up_classes("rbk.i32.f32.sum", "offset32", 2'000'000, true),
          made_up_classes("sbk.i32.f32.sum", "inclusive.offset32", 100'000, false),
          made_up_class_row("scan.any64.any"),
          made_up_class_row("rbk.any32.any32.any"),
          made_up_class_row("rbk.any32.any64.any"),
          made_up_class_row("sbk.any32.any64.any")};
}

using RepeatableOnAGpu = Gpu;

TEST_F(RepeatableOnAGpu, AThousandRunsGiveOneResultWhereStockGivesSeveral) {
  if (info_.arch < Arch{80}) {
    GTEST_SKIP() << "it needs sm_80";
  }
  generate(on_every_cccl(rows_that_round(), info_.arch));
  for (const bool has_guarantee : {true, false}) {
    ASSERT_TRUE(exits(run(repeatable_build(info_.arch, has_guarantee)), 0));
    const Ran ran = run({"timeout", "100", "./repeatable"});
    EXPECT_TRUE(exits(ran, 0));
    EXPECT_EQ(occurrences(ran.out, " distinct"), 44);
    EXPECT_THAT(ran.out, HasSubstr(has_guarantee ? "every call repeats" : "some calls vary"));
  }
}

// It needs no GPU.
using RepeatableProgram = Consumer;

TEST_F(RepeatableProgram, ItCompilesWithTheGuarantee) {
  generate(on_every_cccl(rows_that_round()));
  EXPECT_TRUE(exits(run(repeatable_build({90}, true)), 0));
}

} // namespace
} // namespace primtune::testing
