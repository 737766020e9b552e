#pragma once

#include "gpu/placement.hpp"
#include "gpu/workspace.hpp"

namespace primtune {

// Queues a Program's work, whether it is a JIT module or a consumer library.
class Runner {
public:
  // `layout` must outlive it.
  Runner(Workspace& workspace, const Layout& layout, Program program);

  [[nodiscard]] std::uint64_t storage_bytes(std::uint64_t items) const;
  void run(const Buffers& buffers, std::uint64_t items, std::byte* storage, std::uint64_t storage_bytes) const;

private:
  using LibraryCall = int(int index, const Call* call, void* storage, std::size_t* bytes, void* stream);

  Device& device_;
  const Layout& layout_;
  Device::Limits limits_;
  Program program_;
  std::shared_ptr<Module> module_;
  LibraryCall* library_call_ = nullptr;
};

} // namespace primtune
