#include "consumers/consumer.hpp"
#include "pipeline/builder.hpp"
#include "primitives/registry.hpp"

namespace primtune::testing {
namespace {

using ExtendedKernels = OnEachCccl;

TEST_P(ExtendedKernels, StockCompilesUnderNvrtcAndItsPolicyIsValid) {
  Builder builder({{build_path("primtune"), "--compile-worker"}, {cccl()}, path("cache"), 1}, {90});
  for (const std::string name :
       {"sbk.i16.i8.sum", "unique.i64", "ubk.i64.f16", "reduce.f64.max", "segreduce.f64.argmin", "segsort.u8.i128"}) {
    const Workload workload = parse_workload(name);
    const Space space = workload.primitive->space(workload);
    const Variant stock = builder.stock(workload);
    EXPECT_EQ(space.parse(space.format(stock.policy)), stock.policy) << name;
    EXPECT_GT(stock.build.resources.registers, 0) << name;
    // The references take little from CCCL.
    if (GetParam() == cccl_versions().front() || GetParam() == cccl_versions().back()) {
      EXPECT_THAT(read_file(builder.fixture(workload)), HasSubstr("primtune_write")) << name;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Cccl, ExtendedKernels, ::testing::ValuesIn(cccl_versions()), version_test_name);

} // namespace
} // namespace primtune::testing
