// What `record` makes of the native sort's launches.
#include "kernels/include/primtune/native/sort/plan.hpp"
#include "record/on_a_made_up_gpu.hpp"

namespace primtune::testing {
namespace {

std::string sort_kernel(const Strings& pieces) { return kernel_with(pieces, "native_sorts_3.5.txt"); }

// Of f32 and i64, with 1,000 ns in each of its kernels but the last.
json native_sort(std::uint32_t segments, int clearings, std::uint64_t last_nanoseconds) {
  std::vector<std::uint32_t> call(sizeof(native::sort::Call) / 4);
  call.at(offsetof(native::sort::Call, segments) / 4) = segments;
  const json job{{"words", {0, 0, 4, 0}}, {"array", "offsets"}, {"addresses", 2}};
  return steps(repeat(clearings, launch(sort_kernel({"clear_sort_lists"}), 1000, 1)),
               launch(sort_kernel({"sort_short", "SegmentedSortIfl"}), 1000, 2, {{0, job}, {1, words(call)}}),
               launch(sort_kernel({"sort_long", "PairsILi4E", "ELi8E"}), last_nanoseconds, 1, {{0, words(call)}}));
}

TEST_F(Record, JoinsTheKernelsOfTheNativeSortAndSamplesItsOffsets) {
  json profile = profile_of(steps(array_of("offsets", multiples(500, 1001)), repeat(2, native_sort(1000, 1, 8000))));
  ASSERT_THAT(titles_in(profile), ::testing::ElementsAre("segsort.f32.i64"));
  json& call = profile["calls"][0];
  EXPECT_THAT(sizes_of(call), ::testing::ElementsAre("500000 x2 20000"));
  EXPECT_EQ(call["forms"], json{"ascending.offset32"});
  EXPECT_EQ(call["sizes"][0]["took"], "native");
}

TEST_F(Record, CountsTheKernelsThatFillUpTheGraphOfANativeSort) {
  json profile =
      profile_of(steps(array_of("offsets", multiples(500, 1001)), capture("graph", native_sort(1000, 4, 5000)),
                       step("instantiate", {{"graph", "graph"}}), repeat(3, step("replay"))));
  ASSERT_THAT(titles_in(profile), ::testing::ElementsAre("segsort.f32.i64"));
  EXPECT_THAT(sizes_of(profile["calls"][0]), ::testing::ElementsAre("? x3 30000"));
}

} // namespace
} // namespace primtune::testing
