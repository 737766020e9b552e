// A Device whose memory is the host's, and whose kernels are functions.
#pragma once

#include "measure/worker/device.hpp"

#include <cstring>
#include <functional>
#include <map>
#include <utility>

namespace primtune::testing {

using HostKernel = std::function<void(Grid, std::span<void*>)>;
using HostKernels = std::map<std::string, HostKernel>;

// Calls `whole` once for a launch, with the grid and as many bytes of each argument as its parameter has.
template <class... Parameters, class Function> HostKernel on_whole_grid(Function whole) {
  return [whole](Grid grid, std::span<void*> arguments) {
    std::tuple<Parameters...> values;
    std::size_t next = 0;
    std::apply(
        [&](auto&... value) { (std::memcpy(static_cast<void*>(&value), arguments[next++], sizeof(Parameters)), ...); },
        values);
    std::apply([&](auto... value) { whole(grid, value...); }, values);
  };
}

class HostDevice final : public Device {
public:
  static constexpr int multiprocessors = 2;
  static constexpr int resident = 3;

  std::int64_t now_ns = 0; // a kernel that is to take time adds to it

  // By path.
  explicit HostDevice(std::map<std::string, HostKernels> modules) : modules_(std::move(modules)) {}

  DeviceInfo info() override { return {.free_bytes = 1U << 30U}; }
  Limits limits() override { return {4096, multiprocessors, 32, {90}}; }
  int other_processes() override { return 0; }

  DeviceMemory allocate(std::uint64_t bytes) override {
    const auto memory = std::make_shared<std::vector<std::byte>>(bytes);
    return {memory, memory->data()};
  }

  std::unique_ptr<Module> load(const std::string& path) override {
    return std::make_unique<HostModule>(modules_.at(path));
  }

  Flag flag() override { return {&flag_, &flag_}; }
  void fill(void* to, unsigned char value, std::uint64_t bytes) override { std::memset(to, value, bytes); }
  void upload(void* to, const void* from, std::uint64_t bytes) override { std::memmove(to, from, bytes); }
  void copy(void* to, const void* from, std::uint64_t bytes) override { std::memmove(to, from, bytes); }
  void download(void* to, const void* from, std::uint64_t bytes) override { std::memmove(to, from, bytes); }
  void mark(std::size_t index) override { marks_[index] = now_ns; }
  std::int64_t nanoseconds_between(std::size_t first, std::size_t second) override {
    return 1000 + marks_.at(second) - marks_.at(first);
  }
  void* stream() override { return nullptr; }
  void check_status(int /*status*/) override {}

private:
  class HostModule final : public Module {
  public:
    explicit HostModule(HostKernels kernels) : kernels_(std::move(kernels)) {}

    void launch(const std::string& kernel, Grid grid, std::span<void*> arguments) override {
      if (grid.blocks == 0) {
        throw std::invalid_argument("a GPU refuses an empty grid, as for " + kernel);
      }
      kernels_.at(kernel)(grid, arguments);
    }
    void set_global(const std::string& /*name*/, std::span<const int> /*values*/) override {}
    int resident_blocks(const std::string& /*kernel*/, int /*threads*/) override { return resident; }

  private:
    HostKernels kernels_;
  };

  std::map<std::string, HostKernels> modules_;
  std::map<std::size_t, std::int64_t> marks_;
  int flag_ = 0;
};

} // namespace primtune::testing
