// The fresh comparisons that decide what becomes a row.
#pragma once

#include "tune/confirming/shipped_build.hpp"

namespace primtune {

// A row from another card is measured as it is. This card's own may move its crossovers, and keeps those that hold.
enum class Crossover { as_given, may_move };

// `choice` is one of `challengers`. If the machine may be at fault it says so, and nothing is decided.
std::optional<Decision> confirm(Tuning& tuning, const Choice& choice, const ShippedBuild& challengers,
                                const ShippedBuild& stock, Crossover crossover = Crossover::may_move);

// Whether the database has the answer, so that confirming the choice needs no build.
bool was_confirmed(Tuning& tuning, const Choice& choice);

// Whether the choice, which has beaten stock, replaces the present row. A fault here also overrules its comparison with
// stock.
bool beats_row(Tuning& tuning, const Choice& choice, const ShippedBuild& challengers, const ShippedBuild& rows);

} // namespace primtune
