#include "operations/common/stock_tunings.hpp"

namespace primtune {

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

bool has_tunings(Arch arch) { return (arch.number >= 80 && arch.number < 86) || arch.number >= 90; }

StockPolicy run_length_stock_policy(const StockQuestion& question) {
  const int length = covered_bytes(question.arguments[0].type);
  if (!has_tunings(question.arch) || (length != 0 && length != 4)) {
    return StockPolicy::fallback;
  }
  return length == 0 ? StockPolicy::unknown : tuned_if_covered(question.arguments[1].type);
}

} // namespace primtune
