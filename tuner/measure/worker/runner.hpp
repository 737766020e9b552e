#pragma once

#include "measure/worker/workspace.hpp"

namespace primtune {

// Queues a Program's work, whether it is a JIT module or a consumer library.
class Runner {
public:
  // `layout` must outlive it.
  Runner(Workspace& workspace, const Layout& layout, Program program);

  [[nodiscard]] std::uint64_t storage_bytes(Counts counts) const;
  void run(const Buffers& buffers, Counts counts, std::byte* storage, std::uint64_t storage_bytes) const;

private:
  using LibraryCall = int(int index, const OperationCall* call, void* storage, std::size_t* bytes, void* stream);

  [[nodiscard]] LaunchPlan plan_for(const Buffers& buffers, Counts counts, std::byte* storage) const;
  void call_library(const Buffers& buffers, Counts counts, std::byte* storage, std::size_t& bytes) const;

  Device& device_;
  const Layout& layout_;
  Device::Limits limits_;
  Program program_;
  std::shared_ptr<Module> module_;
  std::uint64_t most_blocks_ = 0;
  LibraryCall* library_call_ = nullptr;
};

} // namespace primtune
