// One build holds all that will be tried on a call, so its candidates are chosen before any is timed.
#pragma once

#include "optimize/hot_call.hpp"

namespace primtune {

// Up to `limit`, shared among the implementations that the build allows. Half of each one's come from the known rows
// for items of the same widths, the nearest first. The others are the best by its prior, with tiles that differ.
std::vector<Candidate> candidates_for(const HotCall& hot, const Choices& known, std::size_t limit);

} // namespace primtune
