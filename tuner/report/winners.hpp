// Decisions, for people and for scripts.
#pragma once

#include "select/staleness.hpp"

namespace primtune {

// A table for each architecture, version of the library and card, and then of the rows that several cards share.
std::string winners_table(const Selections& selections, const SetupsAtHand& at_hand);

// One workload's decisions cell by cell, and what became of its trials.
std::string winners_detail(const Selections& selections, const SetupsAtHand& at_hand,
                           const std::vector<Sourced<Trial>>& trials);

std::string winners_json(const Selections& selections, const SetupsAtHand& at_hand);

// For each architecture, version of the library and kind of build: how many workloads gain, by how much on the whole,
// and which gain most.
std::string gains_summary(const Selections& selections);

} // namespace primtune
