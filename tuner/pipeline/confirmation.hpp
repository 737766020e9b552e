// The fresh comparisons that decide what becomes a row.
#pragma once

#include "pipeline/lineup.hpp"

namespace primtune {

struct Verdict {
  Policy policy;
  Samples samples;
  std::optional<std::string> objection; // none if it may be a row
  bool is_void = false;                 // the machine may be at fault, so nothing is decided
};

// `bid` is one of `challengers`.
Verdict judge_against_stock(Session& session, const Bid& bid, const Lineup& challengers, const Lineup& stock);

// Whether the database has the answer, so that judging the bid needs no build.
bool was_judged(Session& session, const Bid& bid);

// Without a margin a retune of the whole suite would often change some row for a gain that is not worth the churn.
inline constexpr double duel_margin = 1.005;

// Whether the bid beats the incumbent by the rules by which it beat stock, and clearly. A fault in the duel
// becomes its verdict against stock too.
bool wins_duel(Session& session, const Bid& bid, const Lineup& challengers, const Lineup& incumbents);

} // namespace primtune
