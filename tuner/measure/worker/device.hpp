// The narrow seam at the hardware. All work goes to one stream, in order.
#pragma once

#include "model/job.hpp"
#include "model/launch_plan.hpp"

#include <cstddef>
#include <functional>
#include <stdexcept>

namespace primtune {

// A kernel's own fault, as opposed to the environment's, which is an Error.
class KernelFault : public std::runtime_error {
public:
  KernelFault(Outcome outcome, const std::string& message) : std::runtime_error(message), outcome_(outcome) {}

  [[nodiscard]] Outcome outcome() const { return outcome_; }

private:
  Outcome outcome_;
};

struct Grid {
  std::uint64_t blocks = 1;
  int threads = 1;
  Start start = Start::after_the_last;
};

class Module : NotCopied {
public:
  virtual ~Module() = default;

  // One pointer for each of the kernel's parameters.
  virtual void launch(const std::string& kernel, Grid grid, std::span<void*> arguments) = 0;
  virtual void set_global(const std::string& name, std::span<const int> values) = 0;
  // How many of a kernel's blocks one multiprocessor holds at once.
  virtual int resident_blocks(const std::string& kernel, int threads) = 0;

  template <class... Arguments> void launch_with(const std::string& kernel, Grid grid, Arguments... arguments) {
    std::array<void*, sizeof...(Arguments)> addresses{&arguments...};
    launch(kernel, grid, addresses);
  }
};

using DeviceMemory = std::shared_ptr<std::byte>;

class Device : NotCopied {
public:
  struct Limits {
    std::uint64_t cache_bytes = 0; // of the last level
    int multiprocessors = 0;
    int warp_size = 0;
    Arch arch; // where launches depend on it
  };

  // A word of host memory that a running kernel can read.
  struct Flag {
    volatile int* host;
    const volatile int* device;
  };

  virtual ~Device() = default;

  // Without the copy rate, which takes a measurement.
  virtual DeviceInfo info() = 0;
  virtual Limits limits() = 0;
  // As far as the driver tells.
  virtual int other_processes() = 0;

  // Null when memory has run out.
  virtual DeviceMemory allocate(std::uint64_t bytes) = 0;
  virtual std::unique_ptr<Module> load(const std::string& path) = 0;
  virtual Flag flag() = 0;

  virtual void fill(void* to, unsigned char value, std::uint64_t bytes) = 0;
  // The host's bytes may change as soon as it returns.
  virtual void upload(void* to, const void* from, std::uint64_t bytes) = 0;
  virtual void copy(void* to, const void* from, std::uint64_t bytes) = 0;
  // Waits for all earlier work.
  virtual void download(void* to, const void* from, std::uint64_t bytes) = 0;

  // Notes the time at which the stream gets here.
  virtual void mark(std::size_t index) = 0;
  // Waits for the second mark.
  virtual std::int64_t nanoseconds_between(std::size_t first, std::size_t second) = 0;

  // For consumer libraries, which queue their own work and return the platform's status code.
  virtual void* stream() = 0;
  virtual void check_status(int status) = 0;
  // The kernels' machine code and the grids that `call` would queue from that library, as text. None of them runs.
  // There is nothing if the platform cannot tell.
  virtual std::optional<std::string> launches_of(const std::string& /*library*/,
                                                 const std::function<void()>& /*call*/) {
    return std::nullopt;
  }
};

// With no platform, the default one's GPU, or else that of another whose kernel driver is there.
std::unique_ptr<Device> open_device(const Platform* platform, int ordinal = 0);

// Throws unless `ordinal` is among the `count` GPUs that the platform sees.
void require_ordinal(int ordinal, int count, const Platform& platform);

} // namespace primtune
