// Refusing axes that were narrowed so far that every policy left is pruned.
#pragma once

#include "tune/session.hpp"
#include "workloads/task.hpp"

namespace primtune {

// With no compiler, for the reasons that hold whatever the library's version and its own policy are.
void require_valid_policies(const std::vector<Task>& tasks);

// For all the reasons that are known before a policy is compiled.
void require_valid_policies(const std::vector<Task>& tasks, Builder& builder);

// After a search, for those that only compiling shows.
void require_valid_trials(const Session& session, const std::vector<Task>& tasks);

// `policy` is one of those left, and `reason` is why it is pruned.
Error no_valid_policy(const Task& task, const std::string& policy, const std::string& reason);

} // namespace primtune
