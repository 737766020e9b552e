#include "consumers/consumer.hpp"
#include "tune/confirming/shipped_build.hpp"

namespace primtune::testing {
namespace {

using ExtendedKernels = OnEachCccl;

TEST_P(ExtendedKernels, StockCompilesUnderNvrtcAndItsPolicyIsValid) {
  Builder builder({{build_path("primtune"), "--compile-worker"}, {cccl()}, path("cache"), 1}, {90});
  for (const std::string name :
       {"sbk.i16.i8.sum", "unique.i64", "ubk.i64.f16", "reduce.f64.max", "segreduce.f64.argmin", "segsort.u8.i128"}) {
    const Workload workload = parse_workload(name);
    const Space space = workload.library().space(workload);
    const Variant stock = builder.stock(workload);
    EXPECT_EQ(space.parse(space.format(stock.candidate.policy)), stock.candidate.policy) << name;
    EXPECT_GT(stock.build.resources.registers, 0) << name;
    // The references take little from CCCL.
    if (GetParam() == cccl_versions().front() || GetParam() == cccl_versions().back()) {
      EXPECT_THAT(read_file(builder.fixture(workload)), HasSubstr("primtune_write")) << name;
    }
  }
}

using JitBuilds = Consumer;

// Registers are handed out in eights. With fewer than nvcc's, a search would favour policies that are slow as shipped.
TEST_F(JitBuilds, TakeAsManyRegistersAsCubsOwnKernels) {
  Builder builder({{build_path("primtune"), "--compile-worker"}, {}, path("cache"), 1}, {90});
  const auto eights = [](const Build& build) { return (build.resources.registers + 7) / 8; };
  const std::map<std::string, Policy> policies{{"unique.i8", {384, 20, 0, 0, 2, 1, 324, 1545}},
                                               {"select.i32", {384, 20, 4, 0, 2, 1, 324, 1545}},
                                               {"flagged.i8.i32", {384, 10, 0, 0, 2, 1, 324, 1545}},
                                               {"segreduce.f32.max", {256, 24, 4, 5, 2}},
                                               {"segreduce.f32.argmax", {192, 22, 1, 0, 2}}};
  for (const auto& [name, policy] : policies) {
    const Workload workload = parse_workload(name);
    const Form form = workload.forms(builder.series()).front();
    const Candidate candidate{&workload.library(), policy};
    const Build shipped = build_as_shipped(builder, {{{workload, form}, Row::of(candidate)}});
    ASSERT_TRUE(shipped.succeeded()) << shipped.log;
    ASSERT_THAT(read_file(shipped.path), HasSubstr(workload.library().row_signature({90}, policy)));
    EXPECT_EQ(eights(builder.variant({workload, form}, candidate, candidate.tile()).build), eights(shipped)) << name;
  }
}

INSTANTIATE_TEST_SUITE_P(Cccl, ExtendedKernels, ::testing::ValuesIn(cccl_versions()), version_test_name);

} // namespace
} // namespace primtune::testing
