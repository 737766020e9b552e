// What must hold for every operation that is registered.
#include "model/workload_names.hpp"
#include "operations/common/native.hpp"
#include "support/jit_program.hpp"
#include "support/sandbox.hpp"
#include "unit/error_of.hpp"

#include <nlohmann/json.hpp>

namespace primtune::testing {
namespace {

TEST(Operations, TheSchemaKnowsEveryAxisAndForm) {
  const auto schema = nlohmann::json::parse(read_file(source_path("docs/workloads.schema.json"))).at("$defs");
  const Strings axes = schema.at("workload").at("properties").at("axes").at("propertyNames").at("enum");
  const Strings forms = schema.at("form").at("enum");
  std::vector<Workload> all = suites_workloads();
  all.push_back(class_workloads().front());
  for (const Workload& plain : all) {
    for (const Workload& workload : {plain, opted_in(plain, &native_opt_in()).value_or(plain)}) {
      for (const Axis& axis : workload.searched().front()->space(workload).axes) {
        EXPECT_THAT(axes, ::testing::Contains(axis.name));
      }
      for (const Form& form : workload.forms(305)) {
        EXPECT_THAT(forms, ::testing::Contains(form.name));
      }
    }
  }
}

TEST(Operations, TheExtendedSuiteIsApartFromTheStandardOne) {
  EXPECT_EQ(standard_workloads().size(), 40);
  EXPECT_EQ(extended_workloads().size(), 31);
  for (const Workload& workload : extended_workloads()) {
    EXPECT_EQ(parse_workload(workload.name()).operation, workload.operation);
    EXPECT_FALSE(holds(standard_workloads(), workload));
    EXPECT_EQ(opted_in(workload, &native_opt_in()).has_value(), workload.operation->prefix != "reduce");
  }
  EXPECT_EQ(select_workloads({"*.f32.*"}, standard_workloads(), extended_workloads()).size(),
            select_workloads({"*.f32.*"}).size());
  EXPECT_EQ(select_workloads({"segsort.*"}, standard_workloads(), extended_workloads()).size(), 3);
}

TEST(Operations, OnlySegmentsAreReducedToAnIndex) {
  EXPECT_THAT(Call::first_of(parse_workload("segreduce.u8.argmin")).jit_arguments(), "u8, argmin");
  EXPECT_TRUE(recorded_workload("segreduce.f32.argmax").custom->types.empty());
  EXPECT_EQ(recorded_workload("scan.f32.argmax").custom->types.size(), 1);
  EXPECT_THAT(error_of([] { parse_workload("reduce.f32.argmax"); }), HasSubstr("did you mean reduce.f32.max?"));
  EXPECT_THAT(error_of([] { select_workloads({"segsort"}); }), HasSubstr("'segsort.*'"));
}

TEST(Operations, AReductionsGridStopsAtFiveWaves) {
  const Workload workload = parse_workload("reduce.i8.sum");
  const Layout layout = workload.layout();
  const Program program = jit_program({&workload.library(), {256, 16, 4, 5, 2}});
  EXPECT_EQ(program.launches.back().most_waves, 5);
  const auto plan = [&](std::uint64_t items) {
    return workload.library().plan(program, {.layout = layout, .items = items, .most_blocks = 640});
  };
  EXPECT_EQ(plan(4097).steps.at(0).blocks, 2);
  EXPECT_EQ(plan(full_size).steps.at(0).blocks, 640);
  EXPECT_EQ(plan(full_size).storage_bytes, 640 * sizeof(int));
  EXPECT_EQ(plan(0).steps.at(0).kernel, "last_pass");
}

} // namespace
} // namespace primtune::testing
