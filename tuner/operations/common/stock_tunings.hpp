// The terms in which each operation says where CUB has tuned it. Those rules restate CUB's tuning headers, and
// tests/consumers/inspect_test.cpp holds them against each version's.
#pragma once

#include "inspect/kernel_signatures.hpp"

namespace primtune {

// The size of a type that CUB's tunings cover, or 0. A program can add its own with cub::NumericTraits.
int covered_bytes(const std::string& type);
StockPolicy tuned_if_covered(const std::string& type);

bool is_short_float(const std::string& type);
bool is_cub_sum(const std::string& op);
bool is_cub_operator(const std::string& op, int series);

// Each architecture takes the policy of the newest one before it that CUB names, and sm_86 goes back to the default.
bool has_tunings(Arch arch);

// For encode and non-trivial runs, whose arguments are the length and the key.
StockPolicy run_length_stock_policy(const StockQuestion& question);

} // namespace primtune
