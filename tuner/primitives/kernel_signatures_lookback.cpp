// The kernels of the primitives that look back.
#include "primitives/kernel_signature_policies.hpp"

namespace primtune {
namespace {

KernelSignature scan_signature() {
  using enum KernelParameter::Role;
  return {.prefix = "scan",
          .api = "cub::DeviceScan",
          .kernel = "DeviceScanKernel",
          .choosers = choosers_in("scan"),
          .parameters = {{policy},
                         {elements, "input", 0},
                         {elements, "output", 0},
                         {ignored},
                         {op, "operator", 1},
                         {initial_value, "initial value", 0},
                         {offset},
                         {accumulator, "accumulator", 0},
                         {force_inclusive},
                         {unset_flag, "run-to-run determinism", 0, 305},
                         {ignored, "", 0, 300}},
          .policy_arguments = 5,
          .stock_policy = scan_stock_policy};
}

KernelSignature reduce_by_key_signature() {
  using enum KernelParameter::Role;
  return {.prefix = "rbk",
          .api = "cub::DeviceReduce::ReduceByKey",
          .kernel = "DeviceReduceByKeyKernel",
          .choosers = choosers_in("reduce_by_key"),
          .parameters = {{policy},
                         {elements, "keys", 0},
                         {elements, "unique keys", 0},
                         {elements, "values", 1},
                         {elements, "aggregates", 1},
                         {run_count, "run count"},
                         {ignored},
                         {equality},
                         {op, "operator", 2},
                         {offset},
                         {accumulator, "accumulator", 1},
                         {streaming, "", 0, 301}},
          .policy_arguments = 3,
          .stock_policy = reduce_by_key_stock_policy,
          .thrust_algorithm = "thrust::reduce_by_key",
          .thrust_agent = "ReduceByKeyAgent"};
}

KernelSignature encode_signature() {
  using enum KernelParameter::Role;
  return {.prefix = "rle",
          .api = "cub::DeviceRunLengthEncode::Encode",
          .kernel = "DeviceReduceByKeyKernel",
          .choosers = choosers_in("rle::encode"),
          .parameters = {{policy},
                         {elements, "keys", 0},
                         {elements, "unique keys", 0},
                         {ignored},
                         {lengths, "lengths", 1},
                         {run_count, "run count"},
                         {ignored},
                         {equality},
                         {ignored},
                         {offset},
                         {ignored},
                         {streaming, "", 0, 301}},
          .policy_arguments = 2,
          .stock_policy = run_length_stock_policy};
}

KernelSignature non_trivial_runs_signature() {
  using enum KernelParameter::Role;
  return {.prefix = "ntr",
          .api = "cub::DeviceRunLengthEncode::NonTrivialRuns",
          .kernel = "DeviceRleSweepKernel",
          .choosers = choosers_in("rle::non_trivial_runs"),
          .parameters = {{policy},
                         {elements, "keys", 0},
                         {like_lengths, "offsets", 1},
                         {lengths, "lengths", 1},
                         {run_count, "run count"},
                         {ignored},
                         {equality},
                         {offset},
                         {ignored, "", 0, 301},
                         {streaming, "", 0, 301}},
          .policy_arguments = 2,
          .stock_policy = run_length_stock_policy};
}

KernelSignature scan_by_key_signature() {
  using enum KernelParameter::Role;
  return {.prefix = "sbk",
          .api = "cub::DeviceScan::InclusiveScanByKey or ExclusiveScanByKey",
          .kernel = "DeviceScanByKeyKernel",
          .choosers = choosers_in("scan_by_key"),
          .parameters = {{policy},
                         {elements, "keys", 0},
                         {elements, "values", 1},
                         {elements, "output", 1},
                         {ignored},
                         {equality},
                         {op, "operator", 2},
                         {plain_initial_value, "initial value", 1},
                         {offset},
                         {accumulator, "accumulator", 1},
                         {ignored}},
          .policy_arguments = 4,
          .stock_policy = scan_by_key_stock_policy};
}

KernelSignature unique_signature() {
  using enum KernelParameter::Role;
  const std::string api = "cub::DeviceSelect::Unique";
  const std::string only_unique = "Of selections, primtune tunes only Unique and UniqueByKey.";
  const OtherCall partition{"cub::DevicePartition", only_unique};
  const OtherCall in_place{api, "The call may write over its input, as thrust::unique does.",
                           "Call " + api + " with an output of its own."};
  const OtherCall dispatched{api, "The item count is not a long, as that of CUB's public API is.",
                             "Call " + api + " directly."};
  return {.prefix = "unique",
          .api = api,
          .kernel = "DeviceSelectSweepKernel",
          .choosers = choosers_in("select"),
          .parameters = {{policy},
                         {elements, "input", 0},
                         {ignored, "flags"},
                         {elements, "output", 0},
                         {run_count, "count of selected items"},
                         {ignored},
                         {ignored, "predicate"},
                         {equality},
                         {ignored},
                         {streaming, "context"},
                         {.name = "keeps rejects", .before = 300},
                         {.name = "may alias", .before = 300},
                         {.name = "kind", .since = 300}},
          .policy_arguments = 5,
          .stock_policy = unique_stock_policy,
          .sharers = {{partition, "keeps rejects", {"1"}},
                      {partition, "kind", {"2"}},
                      {{"cub::DeviceSelect::Flagged", only_unique}, "flags", {}, {"cub::NullType*"}},
                      {{"cub::DeviceSelect::If", only_unique}, "predicate", {}, {"cub::NullType"}},
                      {in_place, "may alias", {"1"}},
                      {in_place, "kind", {"1"}},
                      {dispatched, "context", {}, {"streaming_context_t<long, true>"}}},
          .thrust_algorithm = "thrust::unique",
          .thrust_agent = "UniqueAgent"};
}

KernelSignature unique_by_key_signature() {
  using enum KernelParameter::Role;
  return {.prefix = "ubk",
          .api = "cub::DeviceSelect::UniqueByKey",
          .kernel = "DeviceUniqueByKeySweepKernel",
          .choosers = choosers_in("unique_by_key"),
          .parameters = {{policy},
                         {elements, "keys", 0},
                         {elements, "values", 1},
                         {elements, "unique keys", 0},
                         {elements, "kept values", 1},
                         {run_count, "count of selected items"},
                         {ignored},
                         {equality},
                         {offset},
                         {.since = 300, .before = 304}},
          .policy_arguments = 2,
          .stock_policy = unique_by_key_stock_policy};
}

} // namespace

// Of those that share a kernel, the first stands for calls that bring a policy of their own.
std::vector<KernelSignature> lookback_signatures() {
  return {scan_signature(),        reduce_by_key_signature(), encode_signature(),       non_trivial_runs_signature(),
          scan_by_key_signature(), unique_signature(),        unique_by_key_signature()};
}

} // namespace primtune
