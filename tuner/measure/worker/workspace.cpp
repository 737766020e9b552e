#include "measure/worker/workspace.hpp"

namespace primtune {

// The rest is left for the driver, which needs room for modules and kernels' local memory.
Workspace::Workspace(Device& device) : device_(device), keep_limit_(device.info().free_bytes / 4 * 3) {}

Workspace::Block Workspace::block(const std::string& key, std::uint64_t bytes) {
  const auto kept = std::ranges::find(blocks_, key, &KeptBlock::key);
  if (kept != blocks_.end() && kept->bytes >= bytes) {
    blocks_.splice(blocks_.end(), blocks_, kept);
    return {kept->memory, false};
  }
  if (kept != blocks_.end()) {
    blocks_.erase(kept);
  }
  while (kept_bytes() + bytes > keep_limit_ && free_oldest_block()) {
  }
  DeviceMemory memory = device_.allocate(bytes);
  while (!memory && free_oldest_block()) {
    memory = device_.allocate(bytes);
  }
  if (!memory) {
    throw missing("the GPU has no room for {} MiB more; is another process using it?", bytes >> 20U);
  }
  blocks_.push_back({key, bytes, memory});
  return {memory, true};
}

std::shared_ptr<Module> Workspace::module(const std::string& path) {
  constexpr std::size_t max_modules = 256;
  const auto kept = std::ranges::find_if(modules_, [&](const auto& entry) { return entry.first == path; });
  if (kept != modules_.end()) {
    modules_.splice(modules_.end(), modules_, kept);
  } else {
    modules_.emplace_back(path, device_.load(path));
  }
  if (modules_.size() > max_modules) {
    modules_.pop_front();
  }
  return modules_.back().second;
}

bool Workspace::free_oldest_block() {
  const auto unused = std::ranges::find_if(blocks_, [](const KeptBlock& kept) { return kept.memory.use_count() == 1; });
  if (unused == blocks_.end()) {
    return false;
  }
  blocks_.erase(unused);
  return true;
}

std::uint64_t Workspace::kept_bytes() const {
  std::uint64_t bytes = 0;
  for (const KeptBlock& kept : blocks_) {
    bytes += kept.bytes;
  }
  return bytes;
}

} // namespace primtune
