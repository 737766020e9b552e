// From the arguments of launches to the calls that they belong to.
#pragma once

#include "record/injected/protocol.hpp"

#include <map>
#include <memory>
#include <optional>

namespace primtune::injected {

// Where a parameter lies among a kernel's packed arguments.
struct Parameter {
  std::size_t offset = 0;
  std::size_t bytes = 0;
};

struct Kernel {
  std::string name;
  std::size_t number = 0;
  // The driver may report on a kernel whose launch was not seen. Once it has a plan, these never change.
  bool has_plan = false;
  WatchPlan plan;
  std::vector<Parameter> parameters;

  // By size_range(), and under -1 where the count is unknown. They hold the calls that begin with this kernel.
  std::map<int, SizeTally> sizes;
  std::map<int, std::uint64_t> chances_to_sample;
  int samples = 0;
  std::uint64_t kept_keys_of = 0; // the items of the call whose keys were last written out
};

// Those of one launch, which come either one by one or packed.
struct Arguments {
  void* const* each = nullptr;
  const std::byte* packed = nullptr;
  std::uint64_t blocks = 0;

  // Null if the launch came with no arguments.
  [[nodiscard]] const std::byte* find(const Kernel& kernel, std::size_t parameter) const;
  // Nothing, unless the kernel has that field.
  [[nodiscard]] std::optional<std::uint64_t> read(const Kernel& kernel, Field field) const;
};

struct Call {
  Kernel* kernel = nullptr; // null while only its preludes have been launched
  std::optional<std::uint64_t> count;
  std::uint64_t early_nanoseconds = 0; // of those preludes, if they have even been timed

  [[nodiscard]] SizeTally& tally() const { return kernel->sizes[count ? size_range(*count) : -1]; }
};

struct Launch {
  const Kernel* kernel = nullptr;
  std::uint64_t blocks = 0;
  std::shared_ptr<Call> call;
  bool starts_the_call = false;
};

// The launches of one thread, or the nodes of one graph, in their order.
class LaunchSequence {
public:
  Launch add(Kernel& kernel, const Arguments& arguments);

private:
  std::shared_ptr<Call> next_;
  Call last_;
  std::string mark_;
  std::optional<std::uint64_t> next_bit_;
};

} // namespace primtune::injected
