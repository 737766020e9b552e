// What must hold for every primitive that is registered.
#include "primitives/kernel_hash.hpp"
#include "model/workload_names.hpp"
#include "support/sandbox.hpp"
#include "unit/error_of.hpp"

#include <nlohmann/json.hpp>

#include <set>

namespace primtune::testing {
namespace {

// Those among primtune's sources that `file` includes, itself too.
void add_included(const FileTree& all, const std::string& file, std::set<std::string>& found) {
  if (!all.contains(file) || !found.insert(file).second) {
    return;
  }
  for (const std::string& line : split(all.at(file), '\n')) {
    if (line.starts_with("#include ")) {
      const std::string name = line.substr(10, line.find_first_of("\">", 10) - 10);
      add_included(all, name, found);
      add_included(all, (fs::path(file).parent_path() / name).lexically_normal(), found);
    }
  }
}

TEST(Primitives, EachHashCoversAllThatItsKernelsInclude) {
  const FileTree all = kernel_sources(Vendor::nvidia);
  for (const Workload& workload : suites_workloads()) {
    const Primitive& primitive = *workload.primitive;
    FileTree with_program = all;
    with_program["program"] = primitive.common_source(workload);
    std::set<std::string> included;
    const bool is_segmented = has_segments(primitive.layout(workload).cells);
    for (const std::string& root : Strings{"program", "fixtures/" + primitive.description().stem + ".cuh",
                                           "consumer/" + primitive.description().stem + ".cuh",
                                           is_segmented ? "fixtures/segmented.cu.in" : "fixtures/fixture.cu.in"}) {
      ASSERT_TRUE(with_program.contains(root)) << root;
      add_included(with_program, root, included);
    }
    included.erase("program");
    const FileTree hashed = sources_of(primitive);
    for (const std::string& file : included) {
      EXPECT_TRUE(hashed.contains(file)) << workload.name << " includes " << file;
    }
  }
}

TEST(Primitives, AHashLeavesOutWhatOnlyOthersUse) {
  const auto uses = [](const std::string& workload, const std::string& file) {
    return sources_of(*parse_workload(workload).primitive).contains(file);
  };
  EXPECT_TRUE(uses("segsort.f32.i64", "cub/segmented_sort.cuh"));
  EXPECT_FALSE(uses("scan.i32.sum", "cub/segmented_sort.cuh"));
  EXPECT_FALSE(uses("segsort.f32.i64", "native/scan.cuh"));
  EXPECT_TRUE(uses("native_scan.i32.sum", "native/scan.cuh"));
}

TEST(Primitives, TheSchemaKnowsEveryAxisAndForm) {
  const auto schema = nlohmann::json::parse(read_file(source_path("docs/workloads.schema.json"))).at("$defs");
  const Strings axes = schema.at("workload").at("properties").at("axes").at("propertyNames").at("enum");
  const Strings forms = schema.at("form").at("enum");
  for (const Workload& plain : suites_workloads()) {
    for (const Workload& workload : {plain, native_counterpart(plain).value_or(plain)}) {
      for (const Axis& axis : workload.primitive->space(workload).axes) {
        EXPECT_THAT(axes, ::testing::Contains(axis.name));
      }
      for (const Form& form : workload.primitive->forms(305)) {
        EXPECT_THAT(forms, ::testing::Contains(form.name));
      }
    }
  }
}

TEST(Primitives, TheExtendedSuiteIsApartFromTheStandardOne) {
  EXPECT_EQ(standard_workloads().size(), 40);
  EXPECT_EQ(extended_workloads().size(), 24);
  for (const Workload& workload : extended_workloads()) {
    EXPECT_EQ(parse_workload(workload.name).primitive, workload.primitive);
    EXPECT_FALSE(holds(standard_workloads(), workload.name));
    EXPECT_FALSE(native_counterpart(workload).has_value());
  }
  EXPECT_EQ(select_workloads({"*.f32.*"}, standard_workloads(), extended_workloads()).size(),
            select_workloads({"*.f32.*"}).size());
  EXPECT_EQ(select_workloads({"segsort.*"}, standard_workloads(), extended_workloads()).size(), 3);
}

TEST(Primitives, OnlySegmentsAreReducedToAnIndex) {
  EXPECT_THAT(type_arguments(parse_workload("segreduce.u8.argmin")), ::testing::ElementsAre("u8", "argmin"));
  EXPECT_TRUE(recorded_workload("segreduce.f32.argmax").custom->types.empty());
  EXPECT_EQ(recorded_workload("scan.f32.argmax").custom->types.size(), 1);
  EXPECT_THAT(error_of([] { parse_workload("reduce.f32.argmax"); }), HasSubstr("did you mean reduce.f32.max?"));
  EXPECT_THAT(error_of([] { select_workloads({"segsort"}); }), HasSubstr("'segsort.*'"));
}

TEST(Primitives, AReductionsGridStopsAtFiveWaves) {
  const Workload workload = parse_workload("reduce.i8.sum");
  const Layout layout = workload.primitive->layout(workload);
  const Program program = make_program(*workload.primitive, {256, 16, 4, 5, 2}, RuntimeAxes::compiled_in, "v", 300);
  EXPECT_EQ(program.launches.back().most_waves, 5);
  const auto plan = [&](std::uint64_t items) {
    return plan_launches(program, {.layout = layout, .items = items, .most_blocks = 640});
  };
  EXPECT_EQ(plan(4097).steps.at(0).blocks, 2);
  EXPECT_EQ(plan(full_size).steps.at(0).blocks, 640);
  EXPECT_EQ(plan(full_size).storage_bytes, 640 * sizeof(int));
  EXPECT_EQ(plan(0).steps.at(0).kernel, "last_pass");
}

} // namespace
} // namespace primtune::testing
