#include "pipeline/tune.hpp"

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "pipeline/gpu_access.hpp"
#include "pipeline/measured_landscape.hpp"
#include "pipeline/workload_tuner.hpp"

#include <algorithm>
#include <atomic>
#include <bit>

namespace primtune {
namespace {

std::string summary_of(const std::vector<Decision>& decisions) {
  Strings scores;
  for (const Decision& decision : decisions) {
    scores.push_back(decision.is_row ? fmt::format("{:.3f}x", compare(decision.comparison).score) : "stock");
  }
  return join(scores, " ");
}

double cost_of(const Task& task, SearchKind kind) {
  if (kind == SearchKind::none) {
    return 0;
  }
  return kind == SearchKind::grid ? grid_search_cost(task.space) : adaptive_search_cost(task.space);
}

} // namespace

void check_search_size(const std::vector<Task>& tasks, const SearchSettings& search) {
  constexpr double max_grid = 1e6;
  for (const Task& task : tasks) {
    if (cost_of(task, search.kind) > max_grid) {
      throw bad_input("the grid of {} has {:.3g} points, and at most {:.0f} are searched; narrow its axes, as in "
                      "--set items=7..24 --set delay=none --set l2_ns=450 (`primtune list` shows the result)",
                      task.workload.name, task.space.size(), max_grid);
    }
  }
}

bool tune_all(Session& session, const std::vector<Task>& tasks) {
  std::vector<const Task*> due;
  for (const Task& task : tasks) {
    if (!is_already_tuned(session, task)) {
      due.push_back(&task);
      session.progress.expect(task.workload.name, cost_of(task, session.search.kind));
    }
  }
  if (due.size() < tasks.size()) {
    const bool searches = session.search.kind != SearchKind::none;
    session.progress.note(fmt::format("{} of {} workloads are already {}", tasks.size() - due.size(), tasks.size(),
                                      searches ? "tuned with these settings; another --seed searches again"
                                               : "decided on this CCCL and card"));
  }
  if (!due.empty() && session.search.kind != SearchKind::none) {
    session.builder.warm_up(due.front()->workload);
  }
  std::atomic<bool> all_tuned = true;
  // A workload waits for nvcc or the GPU about half the time, and only a few of its stages can fill the compilers.
  const auto at_once = static_cast<std::size_t>(std::max(2, session.builder.jobs()));
  parallel_for(due.size(), at_once, [&](std::size_t i) {
    const Workload& workload = due[i]->workload;
    if (const std::uint64_t largest = largest_size(workload, session.device); largest < full_size) {
      session.progress.note(fmt::format("{}: cells are cut to 2^{} items to fit the GPU's free memory", workload.name,
                                        std::countr_zero(largest)));
    }
    try {
      session.progress.show_activity(workload.name, "compiling");
      session.progress.finish(workload.name, summary_of(tune_workload(session, *due[i])));
    } catch (const StockFailure& failure) {
      all_tuned = false;
      session.progress.finish(workload.name, std::string("not tuned: ") + failure.what());
    }
  });
  return all_tuned;
}

} // namespace primtune
