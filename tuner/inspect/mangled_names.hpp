// Finding mangled names among bytes, and what can be read from one without demangling it.
#pragma once

#include "model/arch.hpp"

#include <functional>
#include <set>

namespace primtune {

inline constexpr std::size_t longest_mangled_name = 64 << 10;

// Takes bytes in pieces of any size. A name over the limit is reported cut to one character more than the limit.
class NameScanner {
public:
  explicit NameScanner(std::function<void(std::string_view)> found) : found_(std::move(found)) {}

  void feed(std::string_view bytes);
  // Ends a name that the last bytes began.
  void finish() { feed({"\0", 1}); }

private:
  std::function<void(std::string_view)> found_;
  std::string pending_;
  bool is_in_long_name_ = false;
};

// The namespaces and then the function or variable, up to the first template argument.
std::vector<std::string_view> mangled_scope(std::string_view name);

// What CUB and Thrust put in their inline namespaces, unless a macro wraps them in another namespace.
struct BuildStamp {
  LibraryVersion version;
  std::set<Arch> architectures;

  bool operator==(const BuildStamp&) const = default;
};

// Far more versions or architectures than any build has.
inline constexpr std::size_t most_build_targets = 32;

template <class Target> void add_target(std::set<Target>& targets, const Target& target) {
  if (targets.size() < most_build_targets) {
    targets.insert(target);
  }
}

// Reads CUB_300001_SM_800_900, THRUST_300001_SM_900_NS or _V_300200_SM_900.
std::optional<BuildStamp> parse_stamp(std::string_view identifier);
std::optional<BuildStamp> find_stamp(const std::vector<std::string_view>& scope);

struct KernelScope {
  std::string name;   // "DeviceScanKernel"
  std::string family; // the namespace within cub::detail, which CCCL 2.8 does not have
  bool is_thrusts = false;
  bool can_spill = false; // Thrust's for very wide items, whose first argument is memory in place of shared memory
  bool is_native = false; // primtune's own
  std::optional<BuildStamp> stamp;
};

// Nothing, unless this is the name of a kernel of CUB's, Thrust's or primtune's.
std::optional<KernelScope> kernel_scope(std::string_view name);

bool is_identifier_character(char character);

} // namespace primtune
