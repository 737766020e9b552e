// Decisions, for people and for scripts.
#pragma once

#include "model/records.hpp"

#include <string>
#include <vector>

namespace primtune {

using Decisions = std::vector<Sourced<Decision>>;

// A table for each architecture, version of CCCL and card.
std::string winners_table(const Decisions& decisions);

// One workload's decisions cell by cell, and what became of its trials.
std::string winners_detail(const Decisions& decisions, const std::vector<Sourced<Trial>>& trials);

std::string winners_json(const Decisions& decisions);

} // namespace primtune
