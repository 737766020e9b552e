// From a kernel's template arguments to the call that the program makes.
#pragma once

#include "inspect/kernel_signatures.hpp"

#include <set>

namespace primtune {

// Why no row can reach a call. It names no element type, so that calls which differ only in those share it.
struct Obstacle {
  std::string reason;
  std::string remedy;

  bool operator==(const Obstacle&) const = default;
};

struct CallArgument {
  std::string type; // as C++ spells it; where there is no array, this is the iterator
  std::string name; // in a workload's name; empty for a type or operator that is the user's own
  bool is_operator = false;
};

struct FoundCall {
  const KernelSignature* signature = nullptr;
  bool is_helper = false;           // another kernel stands for the call
  const OtherCall* other = nullptr; // what it is, if it only shares the signature's kernel
  std::vector<CallArgument> arguments;
  std::string form;
  int offset_bits = 32;
  std::vector<Obstacle> obstacles;
  std::map<std::string, std::string> other_types; // by parameter, where they are not the arguments'

  std::set<int> series;                         // those of CCCL that have a kernel with such arguments
  std::vector<PolicyArgument> policy_arguments; // empty if the call brings a policy of its own
  std::set<Arch> rows;                          // where it already takes a row of primtune's
};

// Nothing, unless a supported CCCL has a kernel of this name with so many arguments. `from_helper` is the argument that
// the signature's helper_argument adds.
std::optional<FoundCall> read_call(std::string_view demangled, const std::string& from_helper = "");

// What CUB does with the call on each of these CCCL series, if they agree.
StockPolicy stock_policy(const FoundCall& call, const std::set<int>& series, Arch arch);

} // namespace primtune
