#include "tune/cohorts.hpp"

namespace primtune {
namespace {

// More would make the last shipped build of a run keep all the other cores waiting.
std::size_t most_in_a_cohort(const Workload& workload) {
  const std::optional<OtherApi>& other = workload.operation->other_api;
  if (workload.opt_in != nullptr && other && other->is_slow_to_build) {
    return 1;
  }
  return workload.is_class() ? 2 : 5;
}

} // namespace

bool are_related(const Workload& first, const Workload& second) {
  const auto are_alike = [](const BufferLayout& one, const BufferLayout& other) {
    return one.iterator == other.iterator && one.element_bytes == other.element_bytes;
  };
  return first.searched() == second.searched() && first.is_class() == second.is_class() &&
         (!first.is_class() || first.arguments == second.arguments) &&
         std::ranges::equal(first.layout().buffers, second.layout().buffers, are_alike);
}

std::vector<Cohort> make_cohorts(std::vector<const Task*> tasks, int library_series) {
  // Several forms may need further searches, and a call with more buffers takes longer to build and to time.
  std::ranges::stable_sort(tasks, std::greater(), [&](const Task* task) {
    const std::size_t forms = task->workload.forms(library_series).size();
    return std::pair(forms > 1 ? task->workload.layout().buffers.size() : 0, forms);
  });
  // Twins share a row, so one build cannot hold a finalist for each.
  const auto may_join = [](const Cohort& cohort, const Cohort& joiners) {
    return cohort.size() + joiners.size() <= most_in_a_cohort(cohort[0]->workload) &&
           std::ranges::all_of(joiners, [&](const Task* joiner) {
             return std::ranges::all_of(cohort, [&](const Task* member) {
               return member->workload.searched() == joiner->workload.searched() &&
                      member->workload.is_class() == joiner->workload.is_class() &&
                      // Users' headers need not get along in one source.
                      member->workload.custom->sources_digest == joiner->workload.custom->sources_digest &&
                      member->workload.row_name() != joiner->workload.row_name();
             });
           });
  };
  const auto merge = [&](const std::vector<Cohort>& groups, bool must_be_related) {
    std::vector<Cohort> merged;
    for (const Cohort& group : groups) {
      const auto found = std::ranges::find_if(merged, [&](const Cohort& cohort) {
        return may_join(cohort, group) && (!must_be_related || are_related(cohort[0]->workload, group[0]->workload));
      });
      std::ranges::copy(group, std::back_inserter(found == merged.end() ? merged.emplace_back() : *found));
    }
    return merged;
  };
  const std::vector<Cohort> singles = mapped(tasks, [](const Task* task) { return Cohort{task}; });
  return merge(merge(singles, true), false);
}

} // namespace primtune
