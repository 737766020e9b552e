#pragma once

#include "compile/builder.hpp"
#include "workloads/task.hpp"

namespace primtune {

// Compiles each user's type once, for its size, its members and whether it can be declared, and then checks the data
// files that could not be checked without those. Throws an Error for a type that cannot be tuned.
void complete_user_types(Builder& builder, const std::vector<Workload*>& workloads);
void complete_user_types(Builder& builder, std::vector<Task>& tasks);

} // namespace primtune
