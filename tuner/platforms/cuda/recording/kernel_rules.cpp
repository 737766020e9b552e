#include "platforms/cuda/recording/kernel_rules.hpp"

#include "kernels/include/primtune/native/segmented_reduce/plan.hpp"
#include "kernels/include/primtune/native/sort/plan.hpp"

#include <algorithm>

namespace primtune {
namespace {

// Kernels that carry on the call that left this mark.
void add_followers(std::vector<KernelRule>& rules, const std::string& mark, const Strings& kernels) {
  for (const std::string& kernel : kernels) {
    rules.push_back({.kernel = kernel, .continues = mark, .leaves = mark});
  }
}

template <class Shape> KernelRule native_with_offsets(const std::string& kernel, const std::string& leaves = "") {
  return {.kernel = kernel,
          .parameters = {2},
          .offsets = 0,
          .leaves = leaves,
          .is_native = true,
          .shape_bytes = sizeof(Shape),
          .segments = {1, offsetof(Shape, segments), sizeof(Shape::segments)}};
}

std::vector<KernelRule> rules_of_tuned_kernels() {
  return {{"DeviceScanKernel", {7, 8}, "", 6},
          {"DeviceScanByKeyKernel", {10}, "", 9, 0},
          {"DeviceReduceByKeyKernel", {10, 12}, "", 9, 0},
          {"DeviceRleSweepKernel", {8, 9}, "", 6, 0},
          {.kernel = "DeviceSelectSweepKernel", .parameters = {11}, .count = 7, .keys = 0, .flags = 1, .kept_count = 3},
          {"DeviceUniqueByKeySweepKernel", {10}, "", 7, 0},
          {"ReduceByKeyAgent", {10}, "", 8, 0},
          {"UniqueAgent", {7}, "", 4, 0},
          {.kernel = "DeviceReduceKernel", .parameters = {6, 7}, .count = 2, .leaves = "partial totals"},
          {.kernel = "DeviceSegmentedReduceKernel", .parameters = {6, 7}, .count = KernelRule::grid, .offsets = 2},
          {.kernel = "DeviceSegmentedReduceKernel", .parameters = {8}, .count = 4, .offsets = 2},
          {"DeviceSegmentedRadixSortKernel", {10}, "", KernelRule::grid, KernelRule::none, 4, 7, false, "pass", "pass"},
          {"DeviceSegmentedRadixSortKernel", {9}, "", KernelRule::grid, KernelRule::none, 4, 6, false, "pass", "pass"}};
}

std::vector<KernelRule> all_rules() {
  std::vector<KernelRule> rules = rules_of_tuned_kernels();
  rules.insert(
      rules.end(),
      {{.kernel = "DeviceReduceSingleTileKernel",
        .parameters = {6},
        .api = "cub::DeviceReduce (one block)",
        .count = 2,
        .continues = "partial totals"},
       {.kernel = "DeviceReduceDeferredSingleTileKernel", .api = "cub::DeviceReduce", .continues = "partial totals"},
       // From 3.5 its count may be on the device.
       {.kernel = "DeterministicDeviceReduceKernel", .leaves = "partial totals"},
       {.kernel = "DeterministicDeviceReduceSingleTileKernel",
        .parameters = {6},
        .count = 2,
        .continues = "partial totals"},
       {.kernel = "DeterministicDeviceReduceDeferredSingleTileKernel", .continues = "partial totals"},
       {"NondeterministicDeviceReduceAtomicKernel", {7}, "", 2},
       {"DeviceRadixSortSingleTileKernel", {8}, "", 4},
       {.kernel = "DeviceRadixSortHistogramKernel", .parameters = {6}, .count = 2, .leaves = "digits"},
       {"DeviceRadixSortUpsweepKernel", {7}, "", 2, KernelRule::none, KernelRule::none, 3, false, "digits", "digits"},
       {.kernel = "DeviceMergeSortBlockSortKernel",
        .parameters = {10},
        .api = "cub::DeviceMergeSort",
        .count = 5,
        .leaves = "sorted tiles"},
       {"DeviceAdjacentDifferenceDifferenceKernel", {5}, "cub::DeviceAdjacentDifference", 4},
       {"DeviceThreeWayPartitionKernel", {10, 11}, "cub::DevicePartition::If", 8},
       {"static_kernel", {2}, "cub::DeviceFor", 0},
       {"dynamic_kernel", {2}, "cub::DeviceFor", 0},
       {"transform_kernel", {5, 6, 7}, "cub::DeviceTransform", 0},
       {"find_kernel", {4}, "cub::DeviceFind", 1},
       {"DeviceHistogramSweepKernel", {}, "cub::DeviceHistogram"},
       {"DeviceHistogramSweepDeviceInitKernel", {}, "cub::DeviceHistogram"},
       {"device_merge_kernel", {}, "cub::DeviceMerge"},
       {.kernel = "BatchMemcpyKernel", .api = "cub::DeviceMemcpy", .leaves = "large buffers"},
       {.kernel = "ReduceAgent", .parameters = {6}, .api = "thrust's reduction", .count = 2, .leaves = "block totals"},
       {.kernel = "ReduceAgent",
        .parameters = {4, 5},
        .api = "thrust's reduction",
        .count = 2,
        .continues = "block totals"},
       {"SetOpAgent", {}, "thrust's set operations"}});
  add_followers(rules, "digits",
                {"DeviceRadixSortExclusiveSumKernel", "DeviceRadixSortOnesweepKernel", "RadixSortScanBinsKernel",
                 "DeviceRadixSortDownsweepKernel"});
  add_followers(rules, "sorted tiles", {"DeviceMergeSortPartitionKernel", "DeviceMergeSortMergeKernel"});
  add_followers(rules, "large buffers", {"MultiBlockBatchMemcpyKernel"});
  rules.insert(rules.end(), {native_with_offsets<native::reduction::Plan>("reduce_segments"),
                             {.kernel = "clear_sort_lists", .is_prelude = true, .is_native = true},
                             native_with_offsets<native::sort::Call>("sort_short_segments", "lists"),
                             {.kernel = "sort_long_segments", .continues = "lists", .is_native = true}});
  for (const char* kernel :
       {"DeviceScanInitKernel", "DeviceCompactInitKernel", "DeviceScanByKeyInitKernel", "DeviceRadixSortInitKernel",
        "DeviceThreeWayPartitionInitKernel", "DeviceAdjacentDifferenceInitKernel", "DeviceHistogramInitKernel",
        "InitTileStateKernel", "device_partition_merge_path_kernel", "InitAgent", "DrainAgent", "PartitionAgent"}) {
    rules.push_back({.kernel = kernel, .is_prelude = true});
  }
  return rules;
}

} // namespace

const std::vector<KernelRule>& kernel_rules() {
  static const std::vector<KernelRule> rules = all_rules();
  return rules;
}

const KernelRule* rule_for(const std::string& kernel, std::size_t parameters) {
  const auto found = std::ranges::find_if(kernel_rules(), [&](const KernelRule& rule) {
    return rule.kernel == kernel && (rule.parameters.empty() || std::ranges::count(rule.parameters, parameters) != 0);
  });
  return found == kernel_rules().end() ? nullptr : &*found;
}

const KernelRule* any_rule_for(const std::string& kernel) {
  const auto found = std::ranges::find(kernel_rules(), kernel, &KernelRule::kernel);
  return found == kernel_rules().end() ? nullptr : &*found;
}

} // namespace primtune
