// The kernels of the reductions and the sort.
#include "primitives/kernel_signature_policies.hpp"

namespace primtune {
namespace {

constexpr int first_series_with_reduce_selectors = 303;

KernelParameter initial_total(int since = 0) {
  return {.role = KernelParameter::Role::element,
          .name = "initial value",
          .since = since,
          .advice = "Sum takes it from the output."};
}

KernelSignature reduce_signature() {
  using enum KernelParameter::Role;
  const std::string api = "cub::DeviceReduce::Reduce";
  const OtherCall other_determinism{api, "The call asks for a determinism other than run-to-run.",
                                    "Leave the determinism at its default, if the program allows."};
  const OtherCall arg_extreme{"cub::DeviceReduce::ArgMin or ArgMax",
                              "primtune tunes ArgMin and ArgMax only for segments."};
  const OtherCall transforming{"cub::DeviceReduce::TransformReduce", "The call transforms its items.",
                               "Reduce an array of the transformed items, if the extra traffic is worth it."};
  const OtherCall deferred{api, "The item count is read on the device.", "Pass it by value."};
  return {.prefix = "reduce",
          .api = api,
          .kernel = "DeviceReduceKernel",
          .choosers = choosers_in("reduce", first_series_with_reduce_selectors),
          .parameters = {{policy},
                         {.name = "stable order", .since = 305},
                         {elements, "input", 0},
                         {.since = 305},
                         {offset},
                         {.name = "item count", .since = 305},
                         {op, "operator", 1},
                         {accumulator, "accumulator", 0},
                         initial_total(305),
                         {ignored, "transform"}},
          .policy_arguments = 3,
          .stock_policy = reduction_stock_policy,
          .sharers = {{other_determinism, "stable order", {"0"}},
                      {arg_extreme, "input", {"cub::ArgIndexInputIterator"}},
                      {transforming, "transform", {}, {"cuda::std::identity", "cuda::std::__identity"}},
                      {deferred,
                       "item count",
                       {},
                       {"int", "unsigned int", "long", "unsigned long", "long long", "unsigned long long"}}},
          .relatives = {{other_determinism, "DeterministicDeviceReduce"},
                        {other_determinism, "NondeterministicDeviceReduce"}},
          .helpers = {"DeviceReduceSingleTileKernel", "DeviceReduceDeferredSingleTileKernel",
                      "DeterministicDeviceReduceSingleTileKernel", "DeterministicDeviceReduceDeferredSingleTileKernel"},
          .witness = {.kernel = "DeviceReduceSingleTileKernel",
                      .shared = {0, 1, 3, 4, 6, 7},
                      .position = 5,
                      .parameter = initial_total()}};
}

KernelSignature segmented_reduce_signature() {
  using enum KernelParameter::Role;
  const std::string api = "cub::DeviceSegmentedReduce";
  const OtherCall fixed_size{api, "The segments are given by one size, for which CUB has another kernel."};
  return {.prefix = "segreduce",
          .api = api,
          .kernel = "DeviceSegmentedReduceKernel",
          .choosers = {{0, "reduce::policy_hub"},
                       {first_series_with_reduce_selectors, "segmented_reduce::policy_selector_from_types"}},
          .parameters = {{policy},
                         {elements, "input", 0},
                         {elements, "output", 0},
                         {segment_bounds, "begin offsets"},
                         {segment_bounds, "end offsets"},
                         {segment_index, "index"},
                         {op, "operator", 1},
                         initial_total(),
                         {accumulator, "accumulator", 0}},
          .policy_arguments = 3,
          .stock_policy = reduction_stock_policy,
          .index_operators = {{"cub::ArgMin", "argmin"}, {"cub::ArgMax", "argmax"}},
          .relatives = {{fixed_size, "DeviceFixedSizeSegmentedReduce"}}};
}

KernelSignature segmented_sort_signature() {
  using enum KernelParameter::Role;
  const std::string api = "cub::DeviceSegmentedRadixSort::SortPairs";
  const std::string only_pairs = "Of radix sorts, primtune tunes only the segmented ones of pairs.";
  const OtherCall unsegmented{"cub::DeviceRadixSort", only_pairs};
  const OtherCall dispatched{api, "A segment's size is not an int, as that of CUB's public API is.",
                             "Call " + api + " directly."};
  return {.prefix = "segsort",
          .api = api,
          .kernel = "DeviceSegmentedRadixSortKernel",
          .choosers = {{0, "radix::policy_hub"},
                       {303, "radix_sort::policy_hub"},
                       {first_series_with_selectors, "segmented_radix_sort::policy_selector_from_types"}},
          .parameters = {{policy},
                         {helper_flag},
                         {order},
                         {element, "keys", 0},
                         {element, "values", 1},
                         {segment_bounds, "begin offsets"},
                         {segment_bounds, "end offsets"},
                         {ignored, "segment size"},
                         {ignored}},
          .policy_arguments = 3,
          .stock_policy = segmented_sort_stock_policy,
          .takes_user_types = false,
          .sharers = {{{"cub::DeviceSegmentedRadixSort::SortKeys", only_pairs}, "values", {"cub::NullType"}},
                      {dispatched, "segment size", {}, {"int"}}},
          .relatives = {{unsegmented, "DeviceRadixSort"}, {unsegmented, "RadixSortScanBins"}}};
}

} // namespace

std::vector<KernelSignature> passes_signatures() {
  return {reduce_signature(), segmented_reduce_signature(), segmented_sort_signature()};
}

} // namespace primtune
