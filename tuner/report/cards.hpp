// How the architecture's rows stand on each model of card.
#pragma once

#include "select/staleness.hpp"

#include <nlohmann/json_fwd.hpp>

namespace primtune {

// A table for each architecture and version that several models have decided; else nothing.
std::string shared_rows_table(const Selections& selections, const SetupsAtHand& at_hand);

// For each key that several models have decided, how every candidate did on each.
std::string candidates_detail(const Selections& selections);

// Which card has to run what, for the rows that wait for it or that it has never measured. `all` are the selections
// that `shown` were selected from.
std::string card_notes(const Selections& shown, const Selections& all);

// An object for each key.
nlohmann::json rows_json(const Selections& selections, const SetupsAtHand& at_hand);

// The fields `is_stale`, `stale` and `unchecked`.
nlohmann::json staleness_json(const Sourced<Decision>& decision, const SetupsAtHand& at_hand);

} // namespace primtune
