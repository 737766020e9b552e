#pragma once

#include "gpu/placement.hpp"
#include "gpu/workspace.hpp"

namespace primtune {

// Makes a workload's inputs and its reference outputs on the device.
class Fixture {
public:
  Fixture(Workspace& workspace, const Job& job);

  // A `max_run` of 0 makes all keys equal.
  void fill_inputs(const Buffers& buffers, std::uint64_t items, int max_run) const;
  void write_reference(const Buffers& buffers, std::uint64_t items) const;

private:
  Workspace& workspace_;
  std::shared_ptr<Module> module_;
  int form_;
};

} // namespace primtune
