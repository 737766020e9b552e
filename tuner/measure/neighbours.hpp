// What can be seen of other processes on the GPU.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace primtune {

struct Neighbours {
  int listed = 0;                    // by the driver, which in a container may hide some
  std::vector<std::int64_t> gaps_ns; // the longest pause of each run of a spinning kernel

  // Whether another process is taking turns with this one, as opposed to only holding a context.
  [[nodiscard]] bool is_time_slicing() const;
  // Empty if there is no sign of any.
  [[nodiscard]] std::string describe() const;
};

// Calls `spin` once if it finds no gap, and otherwise until the gap has either gone or repeated itself.
std::vector<std::int64_t> collect_gaps(const std::function<std::int64_t()>& spin);

// From the driver's lists of process ids, which a container may translate or blank. One compute entry is our own.
int count_other_processes(const std::vector<unsigned>& compute, const std::vector<unsigned>& graphics);

} // namespace primtune
