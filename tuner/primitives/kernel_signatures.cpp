// The rules here restate CUB's tuning headers. tests/consumers/inspect_test.cpp holds them against each version's.
#include "primitives/kernel_signatures.hpp"

#include <map>

namespace primtune {
namespace {

// The size of a type that CUB's tunings cover, or 0. A program can add its own with cub::NumericTraits.
int covered_bytes(const std::string& type) {
  static const std::map<std::string, int> sizes{{"bool", 1},        {"char", 1},
                                                {"signed char", 1}, {"unsigned char", 1},
                                                {"short", 2},       {"unsigned short", 2},
                                                {"__half", 2},      {"__nv_bfloat16", 2},
                                                {"int", 4},         {"unsigned int", 4},
                                                {"float", 4},       {"double", 8},
                                                {"long", 8},        {"unsigned long", 8},
                                                {"long long", 8},   {"unsigned long long", 8},
                                                {"__int128", 16},   {"unsigned __int128", 16}};
  const auto found = sizes.find(type);
  return found == sizes.end() ? 0 : found->second;
}

StockPolicy tuned_if_covered(const std::string& type) {
  return covered_bytes(type) != 0 ? StockPolicy::tuned : StockPolicy::unknown;
}

bool is_cub_sum(const std::string& op) { return op.starts_with("cuda::std::plus<"); }

bool is_cub_operator(const std::string& op, int series) {
  const bool is_basic = is_cub_sum(op) || op.starts_with("cuda::maximum<") || op.starts_with("cuda::minimum<");
  return is_basic && (series >= 300 || op.ends_with("<void>"));
}

// Each architecture takes the policy of the newest one before it that CUB names, and sm_86 goes back to the default.
bool has_tunings(Arch arch) { return (arch.number >= 80 && arch.number < 86) || arch.number >= 90; }

// Scan's arguments are the input, the output, the accumulator, the offset, the operator, and from 3.5 a stable order.
StockPolicy lookback_scan_policy(const StockQuestion& question) {
  const auto& [series, arch, arguments] = question;
  const bool has_selectors = series >= first_series_with_selectors;
  const std::string& accumulator = arguments[2].type;
  const std::string& op = arguments[4].type;
  const int bytes = covered_bytes(accumulator);
  if (has_selectors && (bytes == 0 || accumulator == "__half" || accumulator == "__nv_bfloat16")) {
    return StockPolicy::fallback;
  }
  if (has_tunings(arch) && is_cub_operator(op, series)) {
    return tuned_if_covered(accumulator);
  }
  // What is left are the tunings for sums alone, which also look at the items and the offset.
  const bool is_wide = covered_bytes(arguments[3].type) == 8;
  const bool is_turing = series >= 302 && arch.number >= 75 && arch.number < 80 && is_wide;
  if (!is_cub_sum(op) || (!is_turing && arch.number < 100)) {
    return StockPolicy::fallback;
  }
  const std::string& input = has_selectors ? arguments[0].element : arguments[0].type;
  const std::string& output = has_selectors ? arguments[1].element : arguments[1].type;
  if (is_turing && covered_bytes(input) != 0 && covered_bytes(input) != 4) {
    return StockPolicy::fallback;
  }
  if (bytes == 0 || input != accumulator || output != accumulator) {
    return StockPolicy::unknown;
  }
  const bool is_left_out = bytes == 16 || (is_wide && (bytes == 2 || accumulator == "double"));
  return is_left_out ? StockPolicy::fallback : StockPolicy::tuned;
}

// Where it can, a selector takes another scan algorithm, which has tunings from sm_100 to just before sm_120.
StockPolicy scan_stock_policy(const StockQuestion& question) {
  const auto& [series, arch, arguments] = question;
  const StockPolicy lookback = lookback_scan_policy(question);
  const bool is_stable = arguments.size() > 5 && arguments[5].type == "true";
  if (series < first_series_with_selectors || arch.number < (is_stable ? 90 : 100)) {
    return lookback;
  }
  const bool has_own_tunings = arch.number >= 100 && arch.number < 120;
  const StockPolicy other = has_own_tunings ? StockPolicy::tuned : StockPolicy::fallback;
  const bool is_plain = covered_bytes(arguments[0].element) != 0 && covered_bytes(arguments[1].element) != 0 &&
                        covered_bytes(arguments[2].type) != 0;
  // On sm_120 the choice turns on the version of nvcc.
  if (is_plain && arch.number != 120) {
    return other;
  }
  return lookback == other ? other : StockPolicy::unknown;
}

// The arguments are the length and the key.
StockPolicy run_length_stock_policy(const StockQuestion& question) {
  const int length = covered_bytes(question.arguments[0].type);
  if (!has_tunings(question.arch) || (length != 0 && length != 4)) {
    return StockPolicy::fallback;
  }
  return length == 0 ? StockPolicy::unknown : tuned_if_covered(question.arguments[1].type);
}

// The arguments are the operator, the accumulator and the key.
StockPolicy reduce_by_key_stock_policy(const StockQuestion& question) {
  const auto& [series, arch, arguments] = question;
  if (!has_tunings(arch) || !is_cub_operator(arguments[0].type, series)) {
    return StockPolicy::fallback;
  }
  return covered_bytes(arguments[1].type) == 0 ? StockPolicy::unknown : tuned_if_covered(arguments[2].type);
}

KernelSignature scan_signature() {
  using enum KernelParameter::Role;
  return {.prefix = "scan",
          .api = "cub::DeviceScan",
          .kernel = "DeviceScanKernel",
          .policies = "scan",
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
          .policies = "reduce_by_key",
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
          .policies = "rle::encode",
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
          .policies = "rle::non_trivial_runs",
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

} // namespace

const std::vector<KernelSignature>& kernel_signatures() {
  // Of those that share a kernel, the first stands for calls that bring a policy of their own.
  static const std::vector<KernelSignature> signatures{scan_signature(), reduce_by_key_signature(), encode_signature(),
                                                       non_trivial_runs_signature()};
  return signatures;
}

} // namespace primtune
