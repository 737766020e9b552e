// What is computed, whatever computes it. Each operation is described once, in its folder under operations/.
#pragma once

#include "model/inputs/input_kind.hpp"

namespace primtune {

struct Workload;

// A number that the host knows when it makes a call, and that a row may so choose its kernel by.
struct RunTimeValue {
  std::string name;
  std::uint64_t (*of)(const Cell& cell);
  // An input for which it has this value, as like `shape` as can be.
  Cell (*cell_with)(std::uint64_t value, Cell shape);
  // Otherwise each value is timed only in the shape that happens to give it.
  bool is_timed_in_every_shape = false;
};

inline RunTimeValue item_count() {
  return {"items", [](const Cell& cell) { return cell.items; },
          [](std::uint64_t items, Cell shape) {
            shape.items = items;
            return shape;
          },
          true};
}

struct Parameter {
  std::string name;
  ParameterKind kind;
  std::vector<IteratorKind> iterators; // that may take the place of its array
};

// A second way to make the call, behind which the library has another kernel. An opt-in's rows serve it too.
struct OtherApi {
  std::string name; // the condition of its cells
  std::string tag;  // which a consumer's call takes in the place of the form's, if any
  std::string form; // whose rows it takes; empty for all
  std::string stem; // of a consumer's file and function, if it has its own
  // Whether its kernels are so unlike the first's that it is watched on every shape.
  bool differs_by_shape = false;
  // Whether one workload's calls of it take the driver as long as a whole cohort's of others.
  bool is_slow_to_build = false;
  // Whether the library's call waits for its stream on this input. It may be null.
  bool (*waits_for_host)(const Cell& cell) = nullptr;
};

struct Operation {
  std::string prefix; // of workload names
  std::string stem;   // of its files in kernels/, and its namespace in the headers
  std::string header; // the stem of the data header that holds its rows
  std::vector<Parameter> parameters;
  Strings more_operators; // than every operation takes
  // Its part of each suite, without the prefix.
  Strings standard_workloads;
  Strings extended_workloads;
  // The most bytes of each parameter that has class rows, and 0 for an operator. Empty if it has none.
  std::vector<int> widest_classes;
  // Of the files in kernels/harness that run its stand-ins and iterators, if those of `stem` take only arrays.
  std::string stand_in_stem;
  // As `widest_classes`, for the own rows of calls in a program. Empty unless the headers can try candidates there.
  std::vector<int> widest_own;
  std::optional<OtherApi> other_api;
  // Whether a captured call may launch other kernels than it otherwise does, or cannot be captured at all.
  bool differs_in_a_graph = false;
  InputKind inputs;
  // In the order in which its adapter hands them to the router. The last is the size that `record` counts, and the only
  // one by which own rows choose.
  std::vector<RunTimeValue> chooses_by{item_count()};
  Layout (*layout)(const Workload& workload) = nullptr;
  // Why a well-formed name is still no workload. It may be null.
  std::optional<std::string> (*why_unsupported)(const Workload& workload) = nullptr;
};

} // namespace primtune
