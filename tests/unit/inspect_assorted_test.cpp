// The names that nvcc gives the other operations, and the calls that share their kernels.
#include "unit/inspect_listings.hpp"

namespace primtune::testing::inspection {
namespace {

class Assorted : public ::testing::TestWithParam<std::string> {
protected:
  // Each group's operation, count and reason, but for those that only need their source.
  [[nodiscard]] Strings out_of_reach() const {
    Strings lines;
    for (const json& entry : listing.at("skipped")) {
      if (!entry.contains("add")) {
        lines.push_back(fmt::format("{} x{}: {}", entry.at("primitive").get<std::string>(),
                                    entry.at("count").get<int>(), entry.at("reason").get<std::string>()));
      }
    }
    return lines;
  }

  [[nodiscard]] Strings added_workloads() const {
    Strings names;
    for (const json& entry : listing.at("skipped")) {
      if (entry.contains("add")) {
        names.push_back(entry["add"]["workloads"][0]["name"]);
      }
    }
    return names;
  }

  const json listing = inspected(captured("assorted_" + GetParam()));
  const int series = parse_series(GetParam());
};

TEST_P(Assorted, GivesTheCallsThatRowsReach) {
  Strings expected{"reduce.f32.sum offset32 offset64",
                   "reduce.f64.max offset64",
                   "reduce.i64.min offset32",
                   "reduce.u8.sum offset32",
                   "sbk.i32.f32.sum exclusive.offset64 inclusive.offset32",
                   "sbk.i64.i16.sum inclusive.offset64",
                   "sbk.i8.i64.std_plus exclusive.offset32",
                   "segreduce.f32.argmin offset32",
                   "segreduce.f32.sum offset32 offset64",
                   "segreduce.i16.min offset32",
                   "segreduce.i64.argmax offset64",
                   "segreduce.i64.max offset32",
                   "segsort.f32.i64 ascending.offset32 descending.offset64",
                   "ubk.i32.i64 offset32 offset64",
                   "flagged.i8.i32 offset64",
                   "unique.f32 offset64"};
  if (series != 208 && series != 304) { // where Thrust has operators, or a policy, of its own
    expected.emplace_back("sbk.u32.u32.sum inclusive.offset32 inclusive.offset64");
  }
  EXPECT_THAT(workloads_in(listing), ::testing::UnorderedElementsAreArray(expected));
  for (const char* workload : {"sbk.i32.f32.sum", "unique.f32", "ubk.i32.i64"}) {
    EXPECT_EQ(found_for(listing, workload).at("cub_policy"), "tuned") << workload;
  }
  for (const char* workload : {"sbk.i8.i64.std_plus", "reduce.f32.sum", "segreduce.i64.argmax", "segsort.f32.i64"}) {
    EXPECT_EQ(found_for(listing, workload).at("cub_policy"), "default") << workload;
  }
  // geo::Argmax cannot be argmax in a file that has segmented reductions.
  EXPECT_THAT(added_workloads(),
              ::testing::UnorderedElementsAre("reduce.u32.plus_u32", "reduce.point.argmax_2", "sbk.cell.point.argmax_2",
                                              "segreduce.point.argmax_2", "unique.cell", "ubk.i32.point"));
}

// The counts show that no helper kernel is among them.
TEST_P(Assorted, SaysWhyTheOtherCallsAreOutOfReach) {
  const std::string by_key = "cub::DeviceScan::InclusiveScanByKey or ExclusiveScanByKey";
  const std::string equality = "The keys are not compared by cuda::std::equal_to<>.";
  const std::string initial = "cub::DeviceReduce::Reduce x1: The input and the initial value differ in type.";
  const std::string sorts = "Of radix sorts, primtune tunes only the segmented ones of pairs.";
  const std::string segmented = "cub::DeviceSegmentedReduce x1: ";
  Strings expected{
      by_key + (series == 208 ? " x3: " : " x1: ") + equality,
      by_key + " x1: The values and the initial value differ in type.",
      "cub::DeviceSelect::UniqueByKey x3: " + equality,
      "cub::DeviceSelect::If x1: The predicate is the program's own.",
      "cub::DevicePartition x1: primtune does not tune partitions.",
      series < 301 ? "thrust::unique x1: Thrust has a kernel and policies of its own for this."
                   : "cub::DeviceSelect::Unique x1: " + equality +
                         " The call may write over its input, as thrust::unique and thrust::remove_if do.",
      initial,
      initial + " The input and the accumulator differ in type.",
      "cub::DeviceReduce::Reduce x1: The iterator of the input is thrust::counting_iterator, not a pointer.",
      "cub::DeviceReduce::TransformReduce x1: The call transforms its items.",
      "cub::DeviceReduce::ArgMin or ArgMax x1: primtune tunes ArgMin and ArgMax only for segments.",
      segmented + "The iterator of the begin offsets is thrust::counting_iterator, not a pointer.",
      segmented + "The segments' begin and end offsets differ in their iterator's type.",
      std::string("cub::DeviceSegmentedRadixSort::SortPairs x1: ") +
          "The type of the values is not built in, as this call's rows require.",
      "cub::DeviceSegmentedRadixSort::SortKeys x1: " + sorts,
      "cub::DeviceRadixSort x4: " + sorts};
  if (series >= 302) {
    expected.emplace_back("cub::DeviceReduce::Reduce x2: The call asks for a determinism other than run-to-run.");
  }
  if (series == 304) {
    expected.push_back(by_key + " x2: The call brings a policy of its own, or one from a CCCL that is not supported.");
  }
  EXPECT_THAT(out_of_reach(), ::testing::UnorderedElementsAreArray(expected));
}

INSTANTIATE_TEST_SUITE_P(Inspect, Assorted, ::testing::Values("2.8", "3.0", "3.1", "3.2", "3.3", "3.4", "3.5"),
                         [](const auto& version) { return std::to_string(parse_series(version.param)); });

TEST(Inspect, SeesEveryKindOfRow) {
  for (const std::string name : {"six_rows_2.8", "six_rows_3.3", "six_rows_wrapped_3.5"}) {
    const json listing = inspected(captured(name));
    EXPECT_THAT(workloads_in(listing),
                ElementsAre("reduce.i32.sum offset32", "sbk.i32.i32.sum inclusive.offset32",
                            "segreduce.i32.argmax offset32", "segsort.i8.i32 descending.offset32",
                            "ubk.i32.i32 offset32", "unique.i32 offset64"));
    EXPECT_EQ(listing.at("skipped"), json::array()) << name;
    for (const json& workload : listing.at("workloads")) {
      EXPECT_EQ(workload.at("found").value("primtune_rows", Strings()), Strings{"sm_90"})
          << name << workload.at("name");
    }
  }
}

} // namespace
} // namespace primtune::testing::inspection
