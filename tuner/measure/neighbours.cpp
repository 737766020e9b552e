#include "measure/neighbours.hpp"

namespace primtune {
namespace {

// A change of clocks also pauses the GPU, but not in one spin after another.
constexpr std::size_t gaps_for_alarm = 3;

// A turn for another context costs two switches and its work. Alone, the timer moves in steps of about a microsecond.
bool is_long_gap(std::int64_t nanoseconds) { return nanoseconds >= 200'000; }

} // namespace

bool Neighbours::is_time_slicing() const {
  return gaps_ns.size() >= gaps_for_alarm && std::ranges::all_of(gaps_ns, is_long_gap);
}

std::string Neighbours::describe() const {
  if (is_time_slicing()) {
    return fmt::format("another process is using the GPU, and pauses this one for up to {:.1f} ms at a time",
                       static_cast<double>(std::ranges::max(gaps_ns)) / 1e6);
  }
  if (listed == 0) {
    return {};
  }
  return listed == 1 ? "another process has the GPU open, but seems idle"
                     : fmt::format("{} other processes have the GPU open, but seem idle", listed);
}

std::vector<std::int64_t> collect_gaps(const std::function<std::int64_t()>& spin) {
  std::vector<std::int64_t> gaps{spin()};
  while (gaps.size() < gaps_for_alarm && is_long_gap(gaps.back())) {
    gaps.push_back(spin());
  }
  return gaps;
}

int count_other_processes(const std::vector<unsigned>& compute, const std::vector<unsigned>& graphics) {
  const auto only_graphics =
      std::ranges::count_if(graphics, [&](unsigned id) { return std::ranges::find(compute, id) == compute.end(); });
  return static_cast<int>(std::max<std::ptrdiff_t>(std::ssize(compute) - 1, 0) + only_graphics);
}

} // namespace primtune
