// From a kernel's template arguments to the call that the program makes.
#pragma once

#include "inspect/kernel_signatures.hpp"

#include <set>

namespace primtune {

// Why no exact row can reach a call. It names no element type, so that calls which differ only in those share it.
struct Obstacle {
  std::string reason;
  std::string remedy;

  auto operator<=>(const Obstacle&) const = default;
};

inline constexpr const char* thrusts_own_kernel = "Thrust has a kernel and policies of its own for this.";

struct CallArgument {
  std::string type; // as C++ spells it; where there is no array, this is the iterator
  std::string name; // in a workload's name; empty for a type or operator that is the user's own
  bool is_operator = false;
};

struct FoundCall {
  const KernelSignature* signature = nullptr;
  bool is_helper = false;           // another kernel stands for the call
  bool is_thrusts = false;          // it has Thrust's own kernel, and so takes no row of the default build
  const OtherCall* other = nullptr; // what it is, if it only shares the signature's kernel
  std::vector<CallArgument> arguments;
  std::string form;
  int offset_bits = 32;
  std::vector<Obstacle> obstacles;
  std::size_t plain_obstacles = 0; // how many of them hold only for the plain row
  bool is_barred = false;          // one of them keeps class rows from it too
  bool is_in_place = false;
  NamedTypes types;
  Strings kernel_arguments; // but for the policy, so that a call's stock kernel and its rows' have the same
  std::map<std::string, std::string> other_types; // by parameter, where they are not the arguments'

  std::set<int> series;                         // those of CCCL that have a kernel with such arguments
  std::vector<PolicyArgument> policy_arguments; // empty if the call brings a policy of its own
  std::set<Arch> rows;                          // where it already takes a row of primtune's

  [[nodiscard]] Obstacle all_obstacles() const;
};

// Nothing, unless a supported CCCL has a kernel of this name with so many arguments. `from_helper` is the argument that
// the signature's helper_argument adds.
std::optional<FoundCall> read_call(std::string_view demangled, const std::string& from_helper = "");

// Nothing, unless the kernel has the arguments of the signature's thrust_parameters.
std::optional<FoundCall> read_thrusts_call(const KernelSignature& signature, std::string_view demangled);

// What CUB does with the call on each of these CCCL series, if they agree.
StockPolicy stock_policy(const FoundCall& call, const std::set<int>& series, Arch arch);

} // namespace primtune
