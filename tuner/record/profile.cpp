#include "record/profile.hpp"

#include <numeric>

namespace primtune {

std::string RecordedCall::title() const {
  if (workload.empty()) {
    return trim(api + " " + types);
  }
  return compiled && compiled->is_thrusts ? fmt::format("{} ({})", workload, api) : workload;
}

std::uint64_t RecordedCall::calls() const {
  return std::transform_reduce(sizes.begin(), sizes.end(), std::uint64_t{0}, std::plus(),
                               [](const RecordedSize& size) { return size.calls; });
}

double RecordedCall::nanoseconds() const {
  return std::transform_reduce(sizes.begin(), sizes.end(), 0.0, std::plus(),
                               [](const RecordedSize& size) { return static_cast<double>(size.nanoseconds); });
}

injected::Lengths RecordedCall::lengths_at(const RecordedSize& size) const {
  if (size.lengths.samples != 0) {
    return size.lengths;
  }
  injected::Lengths all;
  for (const RecordedSize& other : sizes) {
    all.add(other.lengths);
  }
  return all;
}

} // namespace primtune
