// What made-up kernel names say of a call.
#include "unit/inspect_listings.hpp"

namespace primtune::testing::inspection {
namespace {

TEST(Inspect, TakesWhatAWrappedNameLacksFromTheRestOfTheFile) {
  const json alone = found_for(inspected({scan_with(sum, "")}), "scan.i32.sum");
  EXPECT_EQ(alone.at("cccl")[0], "3.0 to 3.3");
  EXPECT_EQ(alone.at("cub_policy"), "unknown");

  const std::string thrust = "_ZN6thrust" + source_name("_V_300200_SM_860_900") + "3seqE";
  const std::string too_new = "_ZN6thrust" + source_name("_V_300500_SM_900") + "3seqE";
  const json beside = found_for(inspected({scan_with(sum, ""), thrust, too_new}), "scan.i32.sum");
  EXPECT_EQ(beside.at("cccl").get<Strings>(), Strings{"3.2.0"});
  EXPECT_EQ(beside.at("cub_policy"), "mixed");
  EXPECT_EQ(beside.at("cub_policy_on"), json::parse(R"({"default": ["sm_86"], "tuned": ["sm_90"]})"));
}

TEST(Inspect, DoesNotChooseBetweenVersionsThatDisagree) {
  const FoundCall call = read_call("cub::DeviceScanKernel<cub::detail::scan::policy_hub<int, int, int, long, "
                                   "cuda::std::plus<void>>::Policy1000, int*, int*, S, cuda::std::plus<void>, "
                                   "cub::NullType, long, int, false, int>")
                             .value_or(FoundCall());
  EXPECT_EQ(stock_policy(call, {300, 301}, Arch{75}), StockPolicy::fallback);
  EXPECT_EQ(stock_policy(call, {302, 303}, Arch{75}), StockPolicy::tuned);
  EXPECT_EQ(stock_policy(call, {301, 302}, Arch{75}), StockPolicy::unknown);
}

TEST(Inspect, NamesOtherVersionsAndPassesOverOtherLibraries) {
  const json listing = inspected({scan_with(sum, "CUB_200400_900_NS"), scan_with(sum, "_V_400000_SM_900"),
                                  "_ZN3cub16DeviceScanKernelIiiEEvv", "_ZN2at4cuda3cub17final_scan_kernelIiEEvv"});
  EXPECT_EQ(skipped_for(listing, "CCCL 2.4.0").at("remedy"), "Build with CCCL 2.8 to 3.5, and inspect again.");
  EXPECT_EQ(skipped_for(listing, "CCCL 4.0.0").at("count"), 1);
  EXPECT_EQ(skipped_for(listing, "not those of a supported CCCL").at("count"), 1);
  EXPECT_EQ(listing.at("skipped").size(), 3);
  EXPECT_THAT(workloads_in(listing), IsEmpty());
}

TEST(Inspect, PointsFromTheOtherSegmentedSortToTheOneThatIsTuned) {
  const json listing =
      inspected({"_ZN3cub17CUB_300001_SM_9006detail14segmented_sort30DeviceSegmentedSortKernelLargeIiEEvv"});
  EXPECT_THAT(skipped_for(listing, "by the segments' sizes").at("remedy"), HasSubstr("DeviceSegmentedRadixSort"));
}

TEST(Inspect, ListsOtherOperationsByFamily) {
  const json listing = inspected({"_ZN3cub6detail10merge_sort26DeviceMergeSortMergeKernelIiEEvv",
                                  "_ZN3cub6detail6reduce36DeviceFixedSizeSegmentedReduceKernelIiEEvv"});
  EXPECT_EQ(skipped_for(listing, "primtune does not tune this operation.").at("primitive"), "merge_sort");
  EXPECT_EQ(skipped_for(listing, "given by one size").at("primitive"), "cub::DeviceSegmentedReduce");
}

std::string reasons_against(const std::string& demangled) {
  const FoundCall call = read_call(demangled).value_or(FoundCall{.obstacles = {{"unread"}}});
  if (call.other != nullptr) {
    return call.other->reason;
  }
  Strings reasons;
  for (const Obstacle& obstacle : call.obstacles) {
    reasons.push_back(obstacle.reason);
  }
  return join(reasons, " ");
}

TEST(Inspect, HoldsRunsToWhatTheAdaptersRequire) {
  const auto runs = [](const std::string& arrays, const std::string& equality = "cuda::std::equal_to<void>") {
    return reasons_against(fmt::format("cub::DeviceRleSweepKernel<cub::detail::rle::non_trivial_runs::policy_hub<int, "
                                       "int>::Policy1000, {}, State, {}, int>",
                                       arrays, equality));
  };
  EXPECT_EQ(runs("thrust::detail::normal_iterator<thrust::device_ptr<int const> >, unsigned int*, int*, short*"), "");
  EXPECT_EQ(runs("int*, long*, int*, int*"), "The lengths and the offsets differ in type.");
  EXPECT_EQ(runs("int*, short*, short*, int*"), "The type of the lengths is not an integer of 32 or 64 bits.");
  EXPECT_THAT(runs("int*, int*, int*, float*"), HasSubstr("the run count is not an integer"));
  EXPECT_THAT(runs("int volatile*, int*, int*, int*"), HasSubstr("The iterator of the keys"));
  EXPECT_EQ(runs("bool*, int*, int*, int*"), "");
  EXPECT_EQ(runs("int*, int*, int*, int*", "cuda::std::equal_to<int>"), "");
  EXPECT_THAT(runs("int*, int*, int*, int*", "cuda::std::equal_to<short>"), HasSubstr("not compared by"));
  EXPECT_THAT(runs("main::Key*, int*, int*, int*"), HasSubstr("the keys is local to a function"));
  EXPECT_THAT(runs("int*, int*, int*, int*", "Near"), HasSubstr("not compared by"));
}

TEST(Inspect, HoldsScansToWhatTheAdaptersRequire) {
  const auto scan = [](const std::string& initial, const std::string& accumulator, const std::string& stable = "false",
                       const std::string& policy = "cub::detail::scan::policy_selector_from_types<a, b, c, d, e>") {
    return reasons_against(fmt::format("cub::DeviceScanKernel<{}, short*, short*, State, cuda::std::plus<void>, {}, "
                                       "int, {}, false, {}, short>",
                                       policy, initial, accumulator, stable));
  };
  EXPECT_EQ(scan("cub::detail::InputValue<short, short*>", "int"), "");
  EXPECT_THAT(scan("cub::detail::InputValue<short, short const*>", "int"), HasSubstr("FutureValue"));
  EXPECT_EQ(scan("cub::NullType", "short"), "");
  EXPECT_EQ(scan("cub::detail::InputValue<char, char*>", "int"), "");
  EXPECT_THAT(scan("cub::detail::InputValue<Zero, Zero*>", "int"), HasSubstr("the initial value differ"));
  EXPECT_THAT(scan("cub::detail::InputValue<long, long*>", "long"), HasSubstr("the accumulator differ"));
  EXPECT_THAT(scan("cub::NullType", "int", "true"), HasSubstr("determinism"));
  EXPECT_THAT(scan("cub::NullType", "int", "false", "Mine"), HasSubstr("a policy of its own"));
}

TEST(Inspect, HoldsUniqueToWhatTheAdaptersRequire) {
  const auto unique = [](const std::string& count, const std::string& may_alias) {
    return reasons_against(
        fmt::format("cub::DeviceSelectSweepKernel<cub::detail::select::policy_hub<a, b, c, d, e, f>::P, "
                    "int*, cub::NullType*, int*, int*, State, cub::NullType, cuda::std::equal_to<void>, "
                    "int, cub::detail::select::streaming_context_t<{}, true>, false, {}>",
                    count, may_alias));
  };
  EXPECT_EQ(unique("long", "false"), "");
  EXPECT_THAT(unique("int", "false"), HasSubstr("The item count is not a long"));
  EXPECT_THAT(unique("long", "true"), HasSubstr("may write over its input"));
}

TEST(Inspect, HoldsReductionsToACountByValue) {
  const auto reduce = [](const std::string& count) {
    return reasons_against(
        fmt::format("cub::DeviceReduceKernel<cub::detail::reduce::policy_selector_from_types<a, b, c>, "
                    "true, int*, int*, unsigned int, {}, Op, int, int, cuda::std::identity>",
                    count));
  };
  EXPECT_EQ(reduce("unsigned int"), "");
  EXPECT_EQ(reduce("int const*"), "The item count is read on the device.");
}

TEST(Inspect, TakesAReductionsInitialValuesFromItsSingleTileKernels) {
  const auto kernel = [](const std::string& name, const std::string& arguments) {
    return fmt::format("_ZN3cub{}IN3cub6detail6reduce10policy_hubIij{}E1PEPs{}N4cuda3std8identityEEEvv",
                       source_name(name), sum, arguments);
  };
  const std::string shorts = kernel("DeviceReduceKernel", "j" + sum + "i");
  const std::string into_short = kernel("DeviceReduceSingleTileKernel", "Psj" + sum + "si");
  const std::string into_int = kernel("DeviceReduceSingleTileKernel", "Pij" + sum + "ii");
  const auto workload = ElementsAre("reduce.i16.sum offset32");
  EXPECT_THAT(workloads_in(inspected({shorts})), workload);
  EXPECT_THAT(workloads_in(inspected({shorts, into_int})), IsEmpty());

  const json both = inspected({shorts, into_short, into_int});
  EXPECT_THAT(workloads_in(both), workload);
  EXPECT_EQ(skipped_for(both, "initial value differ")["calls"][0]["initial value"], "int");
}

TEST(Inspect, HoldsSegmentedReductionsToWhatTheAdaptersRequire) {
  const auto reduce = [](const std::string& arguments) {
    return reasons_against("cub::DeviceSegmentedReduceKernel<cub::detail::reduce::policy_hub<a, b, c>::P, " +
                           arguments + ">");
  };
  EXPECT_EQ(reduce("float*, float*, long*, long*, long, Op, float, float"), "");
  EXPECT_THAT(reduce("short*, short*, int*, int*, int, cuda::std::plus<void>, short, short"),
              HasSubstr("does not accumulate in int"));
  EXPECT_THAT(reduce("float*, float*, int*, int const*, int, Op, float, float"),
              HasSubstr("begin and end offsets differ"));
  EXPECT_THAT(reduce("float*, float*, int*, int*, long, Op, float, float"), HasSubstr("not indexed in the type"));
  EXPECT_THAT(reduce("float*, float*, short*, short*, short, Op, float, float"),
              HasSubstr("offsets is not an integer"));
  EXPECT_EQ(reduce("float*, double*, int*, int*, int, Op, float, float"), "The input and the output differ in type.");

  const auto arg_max = [&](const std::string& input, const std::string& item) {
    return reduce(fmt::format("{0}, {1}*, long*, long*, int, cub::ArgMax, {1}, {1}", input,
                              "cub::KeyValuePair<int, " + item + ">"));
  };
  EXPECT_EQ(arg_max("cub::ArgIndexInputIterator<thrust::device_ptr<float>, int, float>", "float"), "");
  EXPECT_THAT(arg_max("cub::ArgIndexInputIterator<float*, int, double>", "double"), HasSubstr("the output differ"));
  EXPECT_THAT(arg_max("cub::ArgIndexInputIterator<Halves, int, float>", "float"),
              HasSubstr("is Halves, not a pointer"));
  EXPECT_THAT(arg_max("cub::ArgIndexInputIterator<Cell*, int, Cell>", "Cell"), HasSubstr("not built in"));
  EXPECT_THAT(arg_max("cub::KeyValuePair<int, float>*", "float"), HasSubstr("not built in"));
}

TEST(Inspect, HoldsSortsToWhatTheAdaptersRequire) {
  const auto sort = [](const std::string& key, const std::string& size) {
    return reasons_against(
        fmt::format("cub::DeviceSegmentedRadixSortKernel<cub::detail::radix::policy_hub<a, b, c>::P, "
                    "false, true, {}, int, int*, int*, {}, Decomposer>",
                    key, size));
  };
  EXPECT_EQ(sort("__half", "int"), "");
  EXPECT_THAT(sort("bool", "int"), HasSubstr("the keys is bool"));
  EXPECT_THAT(sort("main::Key", "int"), HasSubstr("the keys is not built in"));
  EXPECT_THAT(sort("int", "long"), HasSubstr("size is not an int"));
}

TEST(Inspect, GivesEveryUserTypeANameOfItsOwn) {
  const json listing = inspected({scan_with("N1a3SumE"), scan_with("N1b3SumE"), scan_with("St10multipliesIiE")});
  EXPECT_EQ(skipped_for(listing, "a::Sum")["add"]["workloads"][0]["name"], "scan.i32.sum_2");
  EXPECT_EQ(skipped_for(listing, "b::Sum")["add"]["workloads"][0]["name"], "scan.i32.sum_3");
  EXPECT_EQ(skipped_for(listing, "std::multiplies")["add"]["operators"]["multiplies_i32"]["header"], "functional");
  EXPECT_FALSE(skipped_for(listing, "std::multiplies")["add"].contains("include_paths"));
  EXPECT_EQ(skipped_for(inspected({scan_with("6Argmax")}), "Argmax")["add"]["workloads"][0]["name"], "scan.i32.argmax");
}

} // namespace
} // namespace primtune::testing::inspection
