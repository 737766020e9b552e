// The cells that the benchmarks time.
#pragma once

#include "model/call.hpp"

namespace primtune::benchmarks {

// The default cells that count in a score, smallest first.
std::vector<Cell> weighted_cells(const Workload& workload, std::uint64_t largest);

// Odd sizes near 1.25 and 1.75 times a power of two, which no tuning times. They have no weight.
std::vector<Cell> unseen_cells(const Workload& workload, std::uint64_t largest);

inline bool is_unseen(const Cell& cell) { return cell.items % 2 == 1; }

} // namespace primtune::benchmarks
