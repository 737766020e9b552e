// What a process has run so far. It joins each launch to the times that the driver later reports for it.
#pragma once

#include "record/injected/launches.hpp"

#include <deque>
#include <functional>
#include <unordered_map>

namespace primtune::injected {

// One launch, or those of a graph.
using Launches = std::shared_ptr<const std::vector<Launch>>;

// Its size is bounded. It is for one thread at a time.
class Tally {
public:
  Totals totals;

  // Null for a new one, once there are too many.
  Kernel* kernel_named(std::string_view name);

  // `id` is what the driver's reports will bear. `then` is called once all of them have come.
  void expect(std::uint32_t id, Launches launches, std::function<void()> then = {});

  // A launch that was not expected is a call of unknown size.
  void add_time(std::uint32_t id, Kernel& kernel, std::uint64_t blocks, std::uint64_t nanoseconds);

  [[nodiscard]] nlohmann::json report(bool is_final) const;

private:
  struct Expected {
    Launches launches;
    std::vector<bool> have_come;
    std::size_t first_to_come = 0;
    std::uint64_t serial = 0;
    std::function<void()> then;
  };

  std::deque<Kernel> kernels_;
  std::unordered_map<std::string_view, Kernel*> by_name_;
  std::unordered_map<std::uint32_t, Expected> expected_;
  std::uint64_t serial_ = 0;
};

} // namespace primtune::injected
