// How the architecture's rows stand on each model of card.
#pragma once

#include "report/staleness.hpp"

#include <nlohmann/json_fwd.hpp>

namespace primtune {

// A table for each architecture and version that several models have decided; else nothing.
std::string shared_rows_table(const Panels& panels, const SetupsAtHand& at_hand);

// For each slot that several models have decided, how every candidate did on each.
std::string candidates_detail(const Panels& panels);

// Which card has to run what, for the rows that wait for it or that it has never measured. `all` are the panels that
// `shown` were selected from.
std::string card_notes(const Panels& shown, const Panels& all);

// An object for each slot.
nlohmann::json rows_json(const Panels& panels, const SetupsAtHand& at_hand);

// The fields `is_stale`, `stale` and `unchecked`.
nlohmann::json staleness_json(const Sourced<Decision>& decision, const SetupsAtHand& at_hand);

} // namespace primtune
