// Exits 0 if the tuned and the stock build of workloads.cu agree.
#include "workloads.hpp"

#include <cmath>
#include <cstdio>

namespace {

bool agree(const std::string& name, const std::vector<double>& tuned, const std::vector<double>& stock,
           double tolerance) {
  bool same = tuned.size() == stock.size() && !stock.empty();
  double largest = 0;
  for (std::size_t i = 0; same && i < stock.size(); ++i) {
    const double difference = tuned[i] == stock[i] ? 0 : std::abs((tuned[i] - stock[i]) / stock[i]);
    same = difference <= tolerance;
    largest = std::fmax(largest, difference);
  }
  std::printf("%s: %s, largest relative difference %g\n", name.c_str(), same ? "agrees" : "DIFFERS", largest);
  return same;
}

} // namespace

int main() {
  // For sums of positive floats. A dropped tile would be a hundred times this.
  constexpr double tolerance = 1e-5;
  const Outputs tuned = run_tuned();
  const Outputs stock = run_stock();
  bool all_agree = true;
  for (const auto& [name, values] : stock.exact) {
    all_agree = agree(name, tuned.exact.at(name), values, 0) && all_agree;
  }
  for (const auto& [name, values] : stock.rounded) {
    all_agree = agree(name, tuned.rounded.at(name), values, tolerance) && all_agree;
  }
  return all_agree ? 0 : 1;
}
