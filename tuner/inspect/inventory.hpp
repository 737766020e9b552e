// The CUB kernels of any number of binaries, gathered by workload and by what keeps them from being tuned.
#pragma once

#include "inspect/helper_arguments.hpp"
#include "inspect/mangled_names.hpp"
#include "inspect/objects.hpp"
#include "inspect/rows/prospects.hpp"

namespace primtune {

// The kernels of one primitive, types and operator.
struct Sighting {
  const KernelSignature* signature = nullptr;
  std::vector<CallArgument> arguments;
  std::map<std::string, std::string> other_types;
  std::set<std::string> forms;
  std::set<int> offset_bits;
  std::set<std::string> cccl; // "3.0.1", or "3.0 to 3.3" where the binary tells no more
  std::set<std::string> cccl_evidence;
  std::map<Arch, std::set<StockPolicy>> stock;
  std::set<Arch> rows;
  std::set<std::string> files;
  std::set<std::uint64_t> calls; // among the inventory's

  [[nodiscard]] std::set<StockPolicy> stock_anywhere() const;
  [[nodiscard]] bool is_on_default_policy() const { return stock_anywhere() == std::set{StockPolicy::fallback}; }
};

struct SkipCause {
  // In the order of the listing: what the user can do most about comes first.
  enum class Kind { needs_source, out_of_reach, unreadable, other_primitive };

  Kind kind = Kind::unreadable;
  std::string subject; // a kernel, or a family of them
  std::string reason;
  std::string remedy;

  auto operator<=>(const SkipCause&) const = default;
};

struct SkippedKernels {
  std::set<std::string> names;
  std::set<std::uint64_t> instantiations; // by hash
  std::map<Strings, Sighting> calls;      // by their types
  std::set<std::string> files;
};

// For a kernel that is no signature's.
OtherCall untuned_call_of(const KernelScope& scope);

class Inventory {
public:
  void add(const ObjectFile& object);

  [[nodiscard]] const std::map<std::string, Sighting>& workloads() const { return workloads_; }
  [[nodiscard]] const std::map<SkipCause, SkippedKernels>& skipped() const { return skipped_; }

  // By a hash of their types and build.
  [[nodiscard]] const std::map<std::uint64_t, CompiledCall>& calls() const { return calls_; }

private:
  // What an object's further kernels say of its calls.
  struct Witnesses {
    HelperArguments helper_arguments;
    NativeKernels native_kernels;
  };

  struct Kernel {
    const ObjectFile& object;
    const std::string& mangled;
    KernelScope scope;
  };

  Witnesses read_witnesses(const ObjectFile& object);
  void add_kernel(const Kernel& kernel, const Witnesses& witnesses);
  void add_call(const Kernel& kernel, const FoundCall& call, const NativeKernels& native_kernels);
  Sighting& sighting_of(const Kernel& kernel, const FoundCall& call);
  std::optional<std::string> demangle_within_limits(const Kernel& kernel);
  SkippedKernels& skip(const Kernel& kernel, const SkipCause& cause);

  std::map<std::string, Sighting> workloads_;
  std::map<SkipCause, SkippedKernels> skipped_;
  std::map<std::uint64_t, CompiledCall> calls_;
  std::size_t demangled_bytes_ = 0;
  std::size_t unreadable_names_ = 0;
};

} // namespace primtune
