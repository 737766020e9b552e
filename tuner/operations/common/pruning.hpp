// The reasons to prune that several implementations share.
#pragma once

#include "model/call.hpp"

namespace primtune {

inline std::string too_much_shared_memory(int least_bytes) {
  return fmt::format("needs at least {} bytes of shared memory, over the limit of {}", least_bytes, max_shared_bytes);
}

// A class row must compile for every call of its class, whatever that call's functions need.
inline std::optional<std::string> why_not_for_a_class(const Workload& workload, int threads, int shared_bytes) {
  constexpr int most_threads = 256;
  constexpr int spare_bytes = 2048;
  if (workload.is_class() && threads > most_threads) {
    return "a larger block may not leave a user's function the registers that it needs";
  }
  if (workload.is_class() && shared_bytes + spare_bytes > max_shared_bytes) {
    return "it may not leave other calls of the class the shared memory that they need";
  }
  return std::nullopt;
}

// Look-back folds the tiles of a sum in an order that varies from run to run, so a sum repeats exactly only while it
// spans few tiles. A smaller tile would end that sooner.
inline std::optional<std::string> why_less_repeatable(const Workload& workload, int tile, int stock_tile) {
  if (rounds_by_order(workload) && tile < stock_tile) {
    return "a tile smaller than stock's would make floating-point sums less repeatable";
  }
  return std::nullopt;
}

} // namespace primtune
