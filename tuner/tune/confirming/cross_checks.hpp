#pragma once

#include "tune/session.hpp"
#include "workloads/task.hpp"

namespace primtune {

// For each form that is decided on this set-up, measures the other card models' winners against stock, as they would
// ship; and when only confirming, the rows that this card has since found on other versions of the library. One that
// beats the card's own row takes its place. False if the machine kept any from being measured.
bool cross_check(Session& session, const std::vector<Task>& tasks);

} // namespace primtune
