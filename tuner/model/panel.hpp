// The calls on which a row is measured, where that is not just its own.
#pragma once

#include "model/call.hpp"

namespace primtune {

// A call that stands for those of a class. kernels/harness/common/stand_ins.cuh has the kinds of work.
struct StandIn {
  std::string name;
  std::string work;         // on each item
  std::string work_on_keys; // of an operation that has values too
  bool has_wide_count = false;
  bool is_screened = false;
  // The others fold integers, which hide the order. This one folds floating-point numbers, only to see that they
  // repeat.
  bool rounds = false;
};

// The first of them also runs the cells that name no other. A consumer has all those of confirmation, and JIT builds
// have the rest.
std::vector<Call> panel_of(const Call& call, Effort effort);

// None is larger than `largest`.
std::vector<Cell> cells_of(const Call& call, Effort effort, std::uint64_t largest);

// A class has many stand-ins, and the heavy ones are slow. Every kernel runs at its full rate on this many items.
inline constexpr std::uint64_t largest_for_a_class = two_to(26);

// The power of two that holds a workload's largest cell where memory is no limit.
std::uint64_t uncut_size(const Workload& workload);

// The most items at which a size class can start, and still be timed past that and checked on both sides.
std::uint64_t last_crossover(const Workload& workload, std::uint64_t largest);

} // namespace primtune
