#include "tune/tune.hpp"

#include "base/parallel.hpp"
#include "base/stop.hpp"
#include "tune/cohort_tuner.hpp"
#include "tune/confirming/cross_checks.hpp"
#include "tune/sharing.hpp"
#include "tune/valid_policies.hpp"

#include <ranges>

namespace primtune {
namespace {

using Tuners = std::deque<CohortTuner>;

Clock::time_point after(Clock::time_point start, Seconds duration) {
  return start + std::chrono::duration_cast<Clock::duration>(duration);
}

// False if no cohort has anything left to try.
bool run_cohorts(int jobs, Tuners& tuners, std::optional<Clock::time_point> deadline) {
  // A cohort keeps some ten compilers busy while it builds, which is about a third of its time.
  Schedule schedule(tuners.size(), static_cast<std::size_t>(std::max(2, jobs / 3)), deadline);
  std::atomic<bool> has_more = false;
  parallel_for(tuners.size(), tuners.size(), [&](std::size_t i) {
    if (tuners[i].run(schedule, i)) {
      has_more = true;
    }
  });
  return has_more;
}

// The GPUs share the compilers, and otherwise do not wait for each other.
void run_gpus(const std::vector<Session*>& sessions, std::vector<Tuners>& tuners,
              std::optional<Clock::time_point> deadline) {
  const auto busy = static_cast<int>(std::ranges::count(tuners, false, &Tuners::empty));
  const int jobs = sessions.front()->builder.jobs() / std::max(1, busy);
  on_each_gpu(sessions, [&](std::size_t gpu) {
    while (run_cohorts(jobs, tuners[gpu], deadline) && deadline && Clock::now() < *deadline) {
    }
  });
}

// False if a winner from elsewhere could not be measured.
bool run_within_budget(const std::vector<Session*>& sessions, const std::vector<Task>& tasks,
                       std::vector<Tuners>& tuners, Seconds budget) {
  Session& session = *sessions.front();
  // Work may run over by a tenth, less the time that it takes to stop and write the headers.
  const Seconds grace = std::max(Seconds(0), (budget / 10) - Seconds(2));
  const Clock::time_point deadline = after(session.search.started, budget);
  const StopTimer timer(after(deadline, grace));
  session.progress.set_deadline(deadline);
  bool has_cross_checked = true;
  try {
    // First too, since the search may leave no time.
    has_cross_checked = cross_check(session, tasks);
    for (Session* other : sessions | std::views::drop(1)) {
      other->earlier_decisions = session.earlier_decisions;
    }
    run_gpus(sessions, tuners, deadline);
    has_cross_checked &= cross_check(session, tasks);
  } catch (const Error& error) {
    if (error.status() != ExitStatus::interrupted || !timer.has_rung()) {
      throw;
    }
  }
  Strings undecided;
  for (const CohortTuner& tuner : tuners | std::views::join) {
    for (const Task* task : tuner.is_decided() ? Cohort{} : tuner.cohort()) {
      undecided.push_back(task->workload.name());
    }
  }
  if (!undecided.empty()) {
    session.progress.note(fmt::format("warning: the budget ran out before these were decided: {}. What was measured is "
                                      "kept, and another run goes on from it; give it longer, or fewer workloads with "
                                      "--only.",
                                      join(undecided, " ")));
  }
  return has_cross_checked;
}

// Tells the progress display what the cohort will cost, and returns how many of its searches are retunes.
int announce(Session& session, const Cohort& cohort) {
  int retunes = 0;
  for (const Task* task : cohort) {
    const Depth depth = depth_of(session, *task, cohort);
    retunes += depth == Depth::retune ? 1 : 0;
    const auto builds = [&](const Space& space) {
      return adaptive_search_builds(space, depth) +
             (task->workload.has_size_classes() ? adaptive_search_builds(space, Depth::brief) : 0);
    };
    session.progress.expect(task->workload.name(), session.search.kind == SearchKind::adaptive
                                                       ? task->total(builds)
                                                       : cost_of(*task, session.search.kind));
  }
  return retunes;
}

void announce_spared_timings(const std::vector<Session*>& sessions) {
  int spared = 0;
  for (Session* session : sessions) {
    spared += session->timings_spared.exchange(0);
  }
  if (spared > 0) {
    sessions.front()->progress.note(
        fmt::format("{} row(s) were checked but not timed again, since they and stock launch the same machine code as "
                    "on another {}",
                    spared, sessions.front()->device.arch.library_name()));
  }
}

// The tasks are all for the default build, or none of them is.
bool tune_stage(const std::vector<Session*>& sessions, const std::vector<Task>& tasks) {
  Session& session = *sessions.front();
  std::vector<const Task*> due;
  for (const Task& task : tasks) {
    if (!is_already_tuned(session, task)) {
      due.push_back(&task);
    }
  }
  const std::vector<TaskList> shares = share_among_gpus(sessions, due);
  std::vector<Tuners> tuners(sessions.size());
  int retunes = 0;
  for (std::size_t gpu = 0; gpu < sessions.size(); ++gpu) {
    for (Cohort& cohort : make_cohorts(shares[gpu], session.provenance.library.series())) {
      retunes += announce(session, cohort);
      tuners[gpu].emplace_back(*sessions[gpu], std::move(cohort));
    }
  }
  if (retunes > 0) {
    session.progress.note(fmt::format(
        "{} of {} workloads have stale results, and get a short search from those; another --seed searches in full",
        retunes, tasks.size()));
  }
  if (due.size() < tasks.size()) {
    const bool searches = session.search.kind != SearchKind::none;
    session.progress.note(fmt::format("{} of {} workloads are already {}", tasks.size() - due.size(), tasks.size(),
                                      searches
                                          ? "tuned with these settings; another --seed searches again"
                                          : "decided on this " + session.device.arch.library_name() + " and card"));
  }
  if (!session.builder.has_driver()) {
    session.progress.note(
        fmt::format("warning: there is no {0}, so only each workload's first form is tuned, and it is "
                    "confirmed on its JIT build. `primtune --confirm-only` with {0} completes that.",
                    session.builder.platform().driver));
  }
  bool has_cross_checked = false;
  if (session.search.budget) {
    has_cross_checked = run_within_budget(sessions, tasks, tuners, *session.search.budget);
  } else {
    run_gpus(sessions, tuners, std::nullopt);
    has_cross_checked = cross_check(session, tasks);
  }
  announce_spared_timings(sessions);
  // A search that was cut short may have got no further than the policies that are pruned.
  if (session.search.kind != SearchKind::none &&
      std::ranges::all_of(tuners | std::views::join, &CohortTuner::is_decided)) {
    require_valid_trials(session, tasks);
  }
  return has_cross_checked && std::ranges::none_of(tuners | std::views::join, &CohortTuner::has_failure);
}

} // namespace

void check_search_size(const std::vector<Task>& tasks, const SearchSettings& search) {
  constexpr double max_grid = 1e6;
  for (const Task& task : tasks) {
    if (cost_of(task, search.kind) > max_grid) {
      throw bad_input("the grid of {} has {:.3g} points, and at most {:.0f} are searched; narrow its axes, as in "
                      "--set items=7..24 --set delay=none --set l2_ns=450 (`primtune list` shows the result)",
                      task.workload.name(), task.total(&Space::size), max_grid);
    }
  }
}

bool tune_all(const std::vector<Session*>& sessions, const std::vector<Task>& tasks) {
  std::vector<Task> plain;
  std::vector<Task> with_classes;
  std::ranges::partition_copy(tasks, std::back_inserter(with_classes), std::back_inserter(plain),
                              [](const Task& task) { return task.workload.has_size_classes(); });
  if (with_classes.empty()) {
    return tune_stage(sessions, plain);
  }
  // The library's policies come first, since a size class may take one. Each stage has half of a budget.
  Session& first = *sessions.front();
  const std::optional<Seconds> budget = first.search.budget;
  bool is_all_tuned = true;
  if (!plain.empty()) {
    for (Session* session : sessions) {
      session->search.budget = budget ? std::optional(*budget / 2) : std::nullopt;
    }
    is_all_tuned = tune_stage(sessions, plain);
    first.progress.note(fmt::format("the library's policies took {}; on to {} kernels and size classes",
                                    format_duration(Clock::now() - first.search.started),
                                    with_classes.front().workload.opt_in->name));
  }
  const Decisions decisions = decisions_for(first.provenance, first.store.decisions());
  for (Session* session : sessions) {
    session->search.budget = budget;
    session->earlier_decisions = decisions;
  }
  return tune_stage(sessions, with_classes) && is_all_tuned;
}

} // namespace primtune
