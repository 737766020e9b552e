// The rules here restate CUB's tuning headers. tests/consumers/inspect_test.cpp holds them against each version's.
#include "primitives/kernel_signature_policies.hpp"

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

bool is_short_float(const std::string& type) { return type == "__half" || type == "__nv_bfloat16"; }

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
  if (has_selectors && (bytes == 0 || is_short_float(accumulator))) {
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

} // namespace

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

// The arguments are the key, or for a hub its iterator, the accumulator, the value and the operator.
StockPolicy scan_by_key_stock_policy(const StockQuestion& question) {
  const auto& [series, arch, arguments] = question;
  if (!has_tunings(arch) || !is_cub_operator(arguments[3].type, series)) {
    return StockPolicy::fallback;
  }
  const std::string& key = series < first_series_with_selectors ? arguments[0].element : arguments[0].type;
  if (series == 304 && covered_bytes(key) == 16 && is_short_float(arguments[1].type)) {
    return StockPolicy::fallback;
  }
  return covered_bytes(key) == 0 ? StockPolicy::unknown : tuned_if_covered(arguments[2].type);
}

// The first argument is the item, or for a selector its iterator.
StockPolicy unique_stock_policy(const StockQuestion& question) {
  const auto& [series, arch, arguments] = question;
  if (!has_tunings(arch)) {
    return StockPolicy::fallback;
  }
  return tuned_if_covered(series < first_series_with_selectors ? arguments[0].type : arguments[0].element);
}

// The arguments are the key and the value.
StockPolicy unique_by_key_stock_policy(const StockQuestion& question) {
  const int key = covered_bytes(question.arguments[0].type);
  const int value = covered_bytes(question.arguments[1].type);
  if (!has_tunings(question.arch) || key == 16) {
    return StockPolicy::fallback;
  }
  if (key == 0 || value == 0) {
    return StockPolicy::unknown;
  }
  const bool is_left_out = value == 16 && question.arch.number < 90 && (key == 2 || key == 4);
  return is_left_out ? StockPolicy::fallback : StockPolicy::tuned;
}

// The arguments are the accumulator, the offset and the operator. Only sums have tunings, from sm_100 on.
StockPolicy reduction_stock_policy(const StockQuestion& question) {
  const auto& [series, arch, arguments] = question;
  const int offset = covered_bytes(arguments[1].type);
  if (arch.number < 100 || !is_cub_sum(arguments[2].type) || (offset != 4 && offset != 8)) {
    return StockPolicy::fallback;
  }
  const int bytes = covered_bytes(arguments[0].type);
  if (bytes == 0) {
    return StockPolicy::unknown;
  }
  return bytes == 8 || (arguments[0].type == "float" && offset == 4) ? StockPolicy::tuned : StockPolicy::fallback;
}

// One policy, scaled to the types' sizes, serves every architecture from sm_70 on.
StockPolicy segmented_sort_stock_policy(const StockQuestion& /*question*/) { return StockPolicy::fallback; }

} // namespace primtune
