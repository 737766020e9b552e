#pragma once

#include "tune/session.hpp"
#include "workloads/task.hpp"

namespace primtune {

// Refuses, before any work, a grid that no one would wait for.
void check_search_size(const std::vector<Task>& tasks, const SearchSettings& search);

// Tunes several workloads at once, so that some compile while another measures. False if any could not be tuned.
// There is a session for each GPU, and each workload is tuned in one of them.
bool tune_all(const std::vector<Session*>& sessions, const std::vector<Task>& tasks);

} // namespace primtune
