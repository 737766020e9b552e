#pragma once

#include "gpu/placement.hpp"
#include "gpu/workspace.hpp"

namespace primtune {

// Makes a workload's inputs and its reference outputs on the device.
class Fixture {
public:
  // `job` must outlive it.
  Fixture(Workspace& workspace, const Job& job);

  // For checking. A `max_run` of 0 makes all keys equal.
  void fill_inputs(const Buffers& buffers, std::uint64_t items, int max_run) const;
  // For timing: the cell's shape, and the user's data where there is any.
  void fill_timed_inputs(const Buffers& buffers, std::uint64_t items, const Cell& cell) const;
  void write_reference(const Buffers& buffers, std::uint64_t items) const;

  // For each chunk of `values` but the first and the last, the running total after it with the chunk and without.
  void drop_chunks(std::byte* values, std::uint64_t items, std::uint64_t chunk, std::byte* with,
                   std::byte* without) const;

  // A buffer's members, on the device.
  [[nodiscard]] Members members(std::size_t buffer) const { return members_.at(buffer); }

private:
  [[nodiscard]] FixtureCall call_for(const Buffers& buffers, std::uint64_t items, std::uint64_t chunk) const;
  const std::byte* keep_on_device(const std::string& what, std::span<const std::byte> bytes);
  void fill(const Buffers& buffers, std::uint64_t items, const Cell& shape, bool is_timed) const;

  Workspace& workspace_;
  const Job& job_;
  std::shared_ptr<Module> module_;
  std::vector<Workspace::Block> held_;
  std::array<Members, max_buffers> members_{};
  const std::byte* initial_value_ = nullptr;
};

} // namespace primtune
