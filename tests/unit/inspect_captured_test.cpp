// The names that nvcc gives scans, run-length encodings and reductions by key.
#include "unit/inspect_listings.hpp"

namespace primtune::testing::inspection {
namespace {

class Captured : public ::testing::TestWithParam<std::string> {
protected:
  const json listing = inspected(captured(GetParam()));
  const int series = parse_series(GetParam());
};

TEST_P(Captured, GivesTheCallsThatRowsReach) {
  const std::string streaming = series >= 301 ? " offset64" : "";
  const Strings expected{"ntr.i128.i32 offset32" + streaming,
                         "rbk.i16.f64.sum offset64",
                         "rbk.i32.bf16.max offset32",
                         "rbk.i32.counting_i32.sum offset32",
                         "reduce.i32.sum offset32",
                         "rle.i32.i64 offset32" + streaming,
                         "scan.f16.max inclusive.offset32",
                         "scan.f32.std_plus exclusive.offset32 inclusive.offset32",
                         "scan.f32.sum exclusive.offset32",
                         "scan.f64.sum inclusive.offset32",
                         "scan.i32.sum exclusive.offset64 inclusive.offset32",
                         "scan.i64.min inclusive.offset32",
                         "scan.u32.sum inclusive.offset32 inclusive.offset64",
                         "scan.u8.sum inclusive.offset32"};
  EXPECT_EQ(workloads_in(listing), expected);

  const json found = found_for(listing, "scan.i32.sum");
  EXPECT_THAT(found.at("cccl").get<Strings>(), ElementsAre(::testing::StartsWith(GetParam() + ".")));
  EXPECT_EQ(found.at("architectures").get<Strings>(), Strings{"sm_90"});
  EXPECT_EQ(found.at("offset_bits").dump(), "[32,64]");
  EXPECT_EQ(found.at("cub_policy"), "tuned");
  EXPECT_EQ(found_for(listing, "scan.f32.std_plus").at("cub_policy"), "default");
  EXPECT_EQ(found_for(listing, "rle.i32.i64").at("cub_policy"), "default");
  EXPECT_EQ(found_for(listing, "scan.f16.max").at("cub_policy"), series >= 304 ? "default" : "tuned");
}

TEST_P(Captured, ShowsWhatToAddForTheUsersOwnTypes) {
  EXPECT_EQ(skipped_for(listing, "geo::Affine and geo::Compose").at("add"), json::parse(R"({
    "types": {"affine": {"type": "geo::Affine", "header": "affine.hpp"}},
    "operators": {"compose": {"type": "geo::Compose", "header": "compose.hpp"}},
    "include_paths": ["include"],
    "workloads": [{"name": "scan.affine.compose", "forms": ["inclusive.offset32"]}]})"));
  EXPECT_EQ(skipped_for(listing, "geo::Saturate").at("add")["operators"]["saturate_i32_20"]["type"],
            "geo::Saturate<int, 20>");
  EXPECT_EQ(skipped_for(listing, "geo::Cell").at("add")["workloads"][0]["name"], "rle.cell.i32");
}

TEST_P(Captured, SaysWhyTheOtherCallsAreOutOfReach) {
  for (const char* reason :
       {"The operator is a lambda.", "The operator is in an anonymous namespace.",
        "The iterator of the input is thrust::counting_iterator, not a pointer.",
        "The input and the output differ in type.", "Thrust has a kernel and policies of its own for this."}) {
    const json entry = skipped_for(listing, reason);
    EXPECT_EQ(entry.at("reason"), reason);
    EXPECT_FALSE(entry.contains("add")) << reason;
  }
  EXPECT_EQ(skipped_for(listing, "the output differ")["calls"][0]["output"], "long");
  EXPECT_EQ(listing.at("skipped").size(), 8);
}

INSTANTIATE_TEST_SUITE_P(Inspect, Captured, ::testing::Values("2.8", "3.0", "3.1", "3.2", "3.3", "3.4", "3.5"),
                         [](const auto& version) { return std::to_string(parse_series(version.param)); });

TEST(Inspect, ListsThrustsKernelForVeryWideItems) {
  const json entry = skipped_for(inspected(captured("wide_items_3.0")), "Thrust has a kernel");
  EXPECT_THAT(entry.dump(), ::testing::AllOf(::testing::HasSubstr("reduce_by_key"), ::testing::HasSubstr("Wide")));
}

TEST(Inspect, SeesThroughWrappedNamespacesAndRows) {
  for (const std::string name : {"prefixed_rows_3.0", "rows_3.5", "wrapped_3.4"}) {
    const json listing = inspected(captured(name));
    EXPECT_THAT(workloads_in(listing), ElementsAre("ntr.i32.i32 offset32", "rbk.i32.i32.sum offset32",
                                                   "rle.i32.i64 offset32", "scan.i32.sum inclusive.offset32"));
    EXPECT_EQ(listing.at("skipped"), json::array()) << name;
    EXPECT_EQ(found_for(listing, "rle.i32.i64").value("primtune_rows", Strings()),
              name == "wrapped_3.4" ? Strings() : Strings{"sm_90"});
  }
}

} // namespace
} // namespace primtune::testing::inspection
