#include "measure/worker/launches.hpp"

#include "base/hash.hpp"
#include "measure/worker/timed_pair.hpp"

namespace primtune {

std::string digest_of_launches(Workspace& workspace, const Job& job) {
  const TimedPair pair(workspace, job, TimedPair::Inputs::unfilled);
  Hash hash;
  for (const Cell& cell : job.cells) {
    for (const std::size_t side : {0U, 1U}) {
      const std::optional<std::string> launches = workspace.device().launches_of(
          (side == 0 ? job.baseline : job.challenger).path, [&] { pair.run(side, cell); });
      if (!launches) {
        return {};
      }
      hash.add(cell.name()).add(*launches);
    }
  }
  return hash.short_hex();
}

} // namespace primtune
