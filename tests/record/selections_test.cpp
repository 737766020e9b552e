// What `record` makes of the share that a selection keeps.
#include "record/on_a_made_up_gpu.hpp"

namespace primtune::testing {
namespace {

json selection(const Strings& pieces, std::uint32_t items, const std::map<std::size_t, json>& arrays) {
  std::map<std::size_t, json> given = arrays;
  given[7] = word(items);
  return launch(kernel_with(Strings{"DeviceSelectSweepKernel"} + pieces, "assorted_3.0.txt"), 5000, 11, given);
}

// Of ints, with a predicate of the program's.
json select_odd(std::uint32_t items, int kept) {
  json call = selection({"3OddE", "SelectImplE0E"}, items, {{3, address("count")}});
  call.update({{"writes", kept}, {"to", "count"}});
  return call;
}

TEST_F(Record, WritesTheShareOfSetFlagsToTheWorkloadFile) {
  const auto flagged = [](const char* flags, std::uint32_t items) {
    return selection({"policy_hubIici"}, items, {{1, address(flags)}});
  };
  // Each word holds four flags.
  json profile = profile_of(steps(array_of("quarter", {0x00FF0000}, 250'000), array_of("none", {0}, 250),
                                  repeat(2, flagged("quarter", 1'000'000)), flagged("none", 1000)));
  json& call = profile["calls"][0];
  EXPECT_EQ(call["sizes"][0]["kept"], json::parse(R"({"samples": 1, "share": 0.25})"));
  EXPECT_FALSE(call["sizes"][0].contains("lengths"));
  const double bytes = (2 * 1e6 * (1 + 4 + 1)) + (1000 * (1 + 4));
  EXPECT_NEAR(call["of_copy"].get<double>() * profile["copy_rate"].get<double>() * 15e-6 / bytes, 1, 1e-4);
  EXPECT_EQ(saved_workloads()[0]["kept"],
            json::parse(R"([{"percent": 25, "weight": 100}, {"percent": 0, "weight": 50}])"));
  const Ran listed = primtune({"list", "--workloads", "recorded.json"});
  EXPECT_TRUE(exits(listed, 0));
  EXPECT_THAT(listed.out, ::testing::ContainsRegex("kept +25 \\(weight 100\\), 0 \\(weight 50\\)"));
}

TEST_F(Record, ReadsTheCountBehindASelectionWithAPredicate) {
  json failing = select_odd(70, 1);
  failing["fails"] = true;
  // The last count is that of a call which was split.
  json profile = profile_of(steps(array_of("count", {0}), failing, another_kernel(1000),
                                  repeat(3, select_odd(1000, 300)), select_odd(50, 5000), step("print facts")));
  EXPECT_EQ(facts_.at(0)["copies"], 2);
  EXPECT_EQ(profile["transfer_ns"], 0);
  json& sizes = profile["calls"][0]["sizes"];
  EXPECT_EQ(sizes[0]["kept"], json::parse(R"({"samples": 1, "share": 0.3})"));
  EXPECT_FALSE(sizes[1].contains("kept"));
}

TEST_F(Record, DoesNotTakeAPartitionForASelection) {
  json profile =
      profile_of(steps(array_of("count", {7}), selection({"3OddE", "SelectImplE2E"}, 1000, {{3, address("count")}}),
                       step("print facts")));
  EXPECT_EQ(facts_.at(0)["copies"], 0);
  EXPECT_FALSE(profile["calls"][0]["sizes"][0].contains("kept"));
}

} // namespace
} // namespace primtune::testing
