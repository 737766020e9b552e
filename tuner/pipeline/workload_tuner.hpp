#pragma once

#include "pipeline/session.hpp"

namespace primtune {

// Whether the database already holds the decisions that these settings would reach.
bool is_already_tuned(const Session& session, const Task& task);

// Confirms the existing rows where that is due, searches, confirms the finalists, and stores a decision for each form.
std::vector<Decision> tune_workload(Session& session, const Task& task);

} // namespace primtune
