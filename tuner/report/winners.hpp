// Decisions, for people and for scripts.
#pragma once

#include "report/staleness.hpp"

#include <string>
#include <vector>

namespace primtune {

using Decisions = std::vector<Sourced<Decision>>;

// A table for each architecture, version of CCCL and card, and then of the rows that several cards share.
std::string winners_table(const Panels& panels, const SetupsAtHand& at_hand);

// One workload's decisions cell by cell, and what became of its trials.
std::string winners_detail(const Panels& panels, const SetupsAtHand& at_hand,
                           const std::vector<Sourced<Trial>>& trials);

std::string winners_json(const Panels& panels, const SetupsAtHand& at_hand);

} // namespace primtune
