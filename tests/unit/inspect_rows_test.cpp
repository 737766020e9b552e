// Which row a call took, and which it would take.
#include "inspect/demangle.hpp"
#include "inspect/rows/known_types.hpp"
#include "inspect/rows/native_kernels.hpp"
#include "kernel_names/predicted_rows.hpp"
#include "unit/inspect_listings.hpp"

namespace primtune::testing::inspection {
namespace {

KnownRows rows_of(const Results& results, std::optional<Arch> arch = std::nullopt) {
  Decisions decisions;
  for (const Decision& decision : results.decisions) {
    decisions.push_back({results.provenance, decision});
  }
  return {decisions, "made-up.json", arch};
}

Inventory inventory_of(const Strings& names) {
  Inventory inventory;
  inventory.add(object_of(elf_with_names(names)));
  return inventory;
}

std::string row_or_status(const json& prospect) {
  return prospect.at("status") == "reached" ? prospect.at("row") : prospect.at("status");
}

// For each call, what it took, and its row or status in the default build and in the native one.
Strings prospects_in(const Strings& names, const KnownRows& rows) {
  const json listing = json::parse(workload_listing(inventory_of(names), rows));
  Strings lines;
  const auto add = [&](const json& call) {
    for (const json& gets : call.at("gets")) {
      lines.push_back(
          join({gets.at("took"), row_or_status(gets.at("default")), row_or_status(gets.at("native"))}, " "));
    }
  };
  for (const json& workload : listing.at("workloads")) {
    add(workload.at("found"));
  }
  for (const json& group : listing.at("skipped")) {
    std::ranges::for_each(group.value("calls", json::array()), add);
  }
  return lines;
}

TEST(InspectRows, ANativeBuildShowsWhatEachCallTook) {
  EXPECT_THAT(prospects_in(captured("predicted_native_3.0"), rows_of(made_up_results(predicted_rows()))),
              ::testing::UnorderedElementsAre(
                  "native scan.i32.sum native_scan.i32.sum", "policy scan.f64.max scan.f64.max",
                  "policy scan.i16.std_plus scan.i16.std_plus", "policy rle.discarded_i8.i32 rle.discarded_i8.i32",
                  "policy rbk.i32.counting_i32.min rbk.i32.counting_i32.min",
                  "native out_of_reach native_scan.any64.any", "native out_of_reach native_ntr.any32.any32",
                  "native out_of_reach native_rle.any16.any32", "native out_of_reach native_rbk.i32.f32.sum",
                  "native out_of_reach native_rbk.any64.any32.any", "stock no_row no_row",
                  "stock out_of_reach out_of_reach"));
}

TEST(InspectRows, TheSummaryCountsEachCallOnce) {
  const Inventory inventory = inventory_of(captured("predicted_native_3.0"));
  const std::string summary = inventory_summary(inventory, rows_of(made_up_results(predicted_rows())));
  // Thrust compiles each of its two calls for two widths of count.
  EXPECT_THAT(summary, HasSubstr("Of 14 call(s) that primtune knows, 12 took a row in this build, 8 of them with"));
  EXPECT_THAT(summary, ::testing::ContainsRegex("an exact row +5 at 1.25x +7 at 1.25x"));
  EXPECT_THAT(summary, ::testing::ContainsRegex("a class row, measured on stand-ins +0 +5 at 1.25x"));
  EXPECT_THAT(summary, HasSubstr("rows reach 12 of the 14 call(s) of ntr, rbk, rle, scan whose names tell (85%)"));
  EXPECT_THAT(inventory_summary(inventory), HasSubstr("name results with --results FILE"));
}

TEST(InspectRows, ARowForAnotherBuildIsSaidToBeSo) {
  const KnownRows rows = rows_of(made_up_results(predicted_rows()));
  const auto scan = [&](const std::string& stamp, const KnownRows& among) {
    return prospects_in({scan_with(sum, stamp)}, among).at(0);
  };
  EXPECT_EQ(scan("CUB_300001_SM_800_900", rows), "stock scan.i32.sum native_scan.i32.sum");
  EXPECT_EQ(scan("_V_300200_SM_900", rows), "stock other_version other_version");
  EXPECT_EQ(scan("CUB_300001_SM_800", rows), "stock other_architecture other_architecture");

  const KnownRows as_for_sm_90 = rows_of(made_up_results(predicted_rows()), Arch{90});
  EXPECT_EQ(scan("CUB_300001_SM_800", as_for_sm_90), "stock scan.i32.sum native_scan.i32.sum");
  EXPECT_EQ(scan("", as_for_sm_90), "stock other_version other_version") << "it may be any of 3.0 to 3.3";

  EXPECT_THAT(inventory_summary(inventory_of({scan_with(sum, "_V_300200_SM_900")}), rows), HasSubstr("(100%)"));
  EXPECT_THAT(inventory_summary(inventory_of({scan_with(sum, "CUB_300001_SM_800")}), rows), HasSubstr("(0%)"));
}

TEST(InspectRows, AClassRowsGainIsThatOfItsStandIns) {
  const json listing = json::parse(
      workload_listing(inventory_of(captured("predicted_native_3.0")), rows_of(made_up_results(predicted_rows()))));
  const json gets = skipped_for(listing, "the accumulator differ")["calls"][0]["gets"][0];
  EXPECT_EQ(gets.at("native"), json::parse(R"({"status": "reached", "row": "native_scan.any64.any", "kind": "class",
                                               "gain_on_stand_ins": 1.25, "for": "sm_90, CCCL 3.0"})"));
  EXPECT_EQ(gets.at("default").at("remedy"), "Build with PRIMTUNE_NATIVE.");
  EXPECT_EQ(found_for(listing, "scan.f64.max")["gets"][0]["default"].at("gain"), 1.25);
  EXPECT_EQ(skipped_for(listing, "the output is thrust::reverse_iterator")["calls"][0]["gets"][0]["native"]["reason"],
            "The accumulator is wider than 32 bytes.");
}

TEST(InspectRows, EveryCcclGivesTheClassOrSaysThatItDoesNotKnow) {
  const KnownRows none({}, "empty.json");
  for (const std::string version : {"2.8", "3.0", "3.1", "3.2", "3.3", "3.4", "3.5"}) {
    const json listing = json::parse(workload_listing(inventory_of(captured(version)), none));
    const auto native = [&](const std::string& reason) {
      return skipped_for(listing, reason).at("calls").at(0).at("gets").at(0).at("native");
    };
    EXPECT_EQ(native("a lambda").at("row"), "native_scan.any32.any") << version;
    EXPECT_EQ(native("Thrust has a kernel").at("row"), "native_rbk.any32.any32.any") << version;
    EXPECT_EQ(found_for(listing, "rle.i32.i64")["gets"][0]["native"].at("row"), "native_rle.any32.any64") << version;
    EXPECT_EQ(native("geo::Cell").at("status"), "unknown") << version;
    EXPECT_EQ(native("geo::Affine").at("reason"), "The kernel's name does not tell the size of geo::Affine.");
  }
}

TEST(InspectRows, ASortTookTheNativeKernelsOfItsOwnTypesOnly) {
  const KnownRows rows =
      rows_of(made_up_results({made_up_sort("f32.i64", "ascending.offset32", true)}, {90}, {3, 5, 0}));
  Strings names = captured("native_sorts_3.5");
  EXPECT_THAT(prospects_in(names, rows), ElementsAre("native no_row native_segsort.f32.i64"));
  std::erase_if(names, [](const std::string& name) { return occurrences(name, "SegmentedSortIfl") != 0; });
  EXPECT_THAT(prospects_in(names, rows), ElementsAre("policy no_row native_segsort.f32.i64"));
}

TEST(InspectRows, FindsTheRowOfAUsersOwnOperatorByItsSpelling) {
  Results results = made_up_results({predicted_rows().front()});
  results.decisions[0].workload = "scan.i32.mine";
  results.decisions[0].definition = definition_of({.types = {{"mine", "a::Sum", true, 1}}, .digest = "0123"});
  EXPECT_THAT(prospects_in({scan_with("N1a3SumE"), scan_with("N1b3SumE")}, rows_of(results)),
              ElementsAre("stock scan.i32.mine scan.i32.mine", "stock no_row no_row"));
}

TEST(InspectRows, KnowsTheSizesOfLibrariesTypes) {
  const std::map<std::string, std::optional<int>> sizes{
      {"c10::BFloat16", 2},
      {"c10::complex<double>", 16},
      {"float3", 12},
      {"cuda::std::tuple<double, double, bool>", 24},
      {"cuda::std::tuple<bool, int, bool>", 12},
      {"std::pair<char, thrust::complex<float>>", 16},
      {"std::pair<char, std::complex<float>>", 12},
      {"cuda::std::array<short, 3ul>", 6},
      {"cuda::std::chrono::time_point<Clock, cuda::std::chrono::duration<int, cuda::std::ratio<86400l, 1l>>>", 4},
      {"Mine", std::nullopt},
      {"cuda::std::pair<Mine, bool>", std::nullopt},
      {"std::pair<int, int>::Mine", std::nullopt}};
  for (const auto& [type, bytes] : sizes) {
    EXPECT_EQ(known_size(type), bytes) << type;
  }
}

TEST(InspectRows, KnowsTheValueTypesOfLibrariesIterators) {
  const std::map<std::string, std::optional<std::string>> types{
      {"cuda::permutation_iterator<char const*, int*>", "char"},
      {"thrust::zip_iterator<cuda::std::tuple<int*, thrust::counting_iterator<long, D>>>",
       "cuda::std::tuple<int, long>"},
      {"thrust::transform_iterator<F, int*, short const&, thrust::use_default>", "short"},
      {"thrust::transform_iterator<F, int*, thrust::use_default, thrust::use_default>", std::nullopt},
      {"cuda::transform_iterator<cuda::__detail::__return_type_wrapper<long, F>, int*>", "long"},
      {"cuda::zip_iterator<int*, Mine>", std::nullopt}};
  for (const auto& [iterator, type] : types) {
    EXPECT_EQ(known_value_type(iterator), type) << iterator;
  }
}

} // namespace
} // namespace primtune::testing::inspection
