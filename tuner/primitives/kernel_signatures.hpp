// What `primtune inspect` knows of each primitive: how its kernel is named, and where CUB has tuned it.
#pragma once

#include "model/arch.hpp"

#include <cstddef>
#include <string>
#include <vector>

namespace primtune {

// A template parameter of a kernel, and what a call must pass for a row to reach it.
struct KernelParameter {
  enum class Role {
    policy,          // CUB's own hub or selector
    elements,        // an array, whose element type is the workload's argument
    lengths,         // the same, of a type that may be a run length
    like_lengths,    // an array of integers as wide as the argument
    run_count,       // a pointer to an integer
    equality,        // cuda::std::equal_to<>
    op,              // the argument, which is applied to the one before it
    accumulator,     // what CUB's public API makes of the argument and the operator after it
    initial_value,   // none, or one of the argument's type; it chooses the form
    force_inclusive, // false
    offset,          // its width chooses the form
    streaming,       // a context, which makes the form offset64
    unset_flag,      // false
    ignored
  };

  Role role = Role::ignored;
  std::string name;         // as messages call it
  std::size_t argument = 0; // of the workload
  int since = 0;            // the first CCCL series that has it
};

// A template argument of CUB's hub or selector, as C++ spells it.
struct PolicyArgument {
  std::string type;
  std::string element; // if the type is a contiguous iterator
};

struct StockQuestion {
  int series = 0;
  Arch arch;
  std::vector<PolicyArgument> arguments;
};

// `unknown` is for an answer that turns on something which a kernel's name does not hold.
enum class StockPolicy { tuned, fallback, unknown };

struct KernelSignature {
  std::string prefix; // of workload names
  std::string api;
  std::string kernel;
  std::string policies; // the namespace, within cub::detail, of its hub and selector
  std::vector<KernelParameter> parameters;
  std::size_t policy_arguments = 0; // the fewest that its hub or selector has
  StockPolicy (*stock_policy)(const StockQuestion& question) = nullptr;

  // Thrust's algorithm and its agent, where Thrust does the same job without CUB's policies.
  std::string thrust_algorithm;
  std::string thrust_agent;
};

const std::vector<KernelSignature>& kernel_signatures();

// From this series on, CUB chooses policies with selectors and not with hubs.
inline constexpr int first_series_with_selectors = 304;

} // namespace primtune
