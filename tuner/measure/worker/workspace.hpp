#pragma once

#include "measure/worker/device.hpp"

#include <list>

namespace primtune {

// Device memory and modules that are kept from job to job. What was used longest ago goes first.
class Workspace {
public:
  struct Block {
    DeviceMemory memory;
    bool is_new = false; // else it still holds what was last put in it
  };

  explicit Workspace(Device& device);

  [[nodiscard]] Device& device() const { return device_; }

  // It stays valid for as long as the Block is held.
  Block block(const std::string& key, std::uint64_t bytes);
  std::shared_ptr<Module> module(const std::string& path);

  void forget_blocks() { blocks_.clear(); }

private:
  struct KeptBlock {
    std::string key;
    std::uint64_t bytes;
    DeviceMemory memory;
  };

  bool free_oldest_block();
  [[nodiscard]] std::uint64_t kept_bytes() const;

  Device& device_;
  std::uint64_t keep_limit_;
  std::list<KeptBlock> blocks_;
  std::list<std::pair<std::string, std::shared_ptr<Module>>> modules_;
};

} // namespace primtune
