#pragma once

#include "model/records.hpp"

namespace primtune {

// What is worth shipping: it generates the same headers, and does not grow from one search to the next.
// - For each call and card model, the newest decision, and how the row and the other winners did on that model.
// - The trials that are current for a newest one. Of a search whose decision was replaced, only the faults stay.
std::vector<Results> latest_results(const std::vector<Results>& results);

} // namespace primtune
