#pragma once

#include "workloads/task.hpp"

namespace primtune {

// Workloads of one operation that are tuned together. They pass their leaders to each other, and share the shipped
// builds, most of whose cost is reading the library.
using Cohort = TaskList;

// Those with the most to do after their search come first, so that the run ends on short confirmations.
std::vector<Cohort> make_cohorts(std::vector<const Task*> tasks, int library_series);

// Whether two workloads move items of the same sizes through the same kernel, and so tend to like the same policies.
bool are_related(const Workload& first, const Workload& second);

} // namespace primtune
