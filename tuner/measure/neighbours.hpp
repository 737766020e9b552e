// What can be seen of other processes on the GPU.
#pragma once

#include "base/files/files.hpp"

#include <cstdint>
#include <functional>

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

// `listing` has an entry for each process, named by its id, and this worker is one of them. The workers of the run's
// other GPUs are not counted, except in a container, where the ids are the host's and tell nothing.
int count_processes_outside_this_run(const fs::path& listing);

} // namespace primtune
