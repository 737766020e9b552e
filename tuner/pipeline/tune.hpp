#pragma once

#include "pipeline/session.hpp"

namespace primtune {

// Refuses, before any work, a grid that no one would wait for.
void check_search_size(const std::vector<Task>& tasks, const SearchSettings& search);

// Tunes several workloads at once, so that some compile while another measures. False if any could not be tuned.
bool tune_all(Session& session, const std::vector<Task>& tasks);

} // namespace primtune
