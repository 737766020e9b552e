#pragma once

#include "measure/worker/workspace.hpp"

namespace primtune {

Counts counts_of(const Layout& layout, const Cell& cell);

// Makes a workload's inputs and its reference outputs on the device.
class Fixture {
public:
  // `job` must outlive it.
  Fixture(Workspace& workspace, const Job& job);

  // For checking. A `max_run` of 0 makes all keys equal, or all items one segment.
  void fill_inputs(const Buffers& buffers, const Cell& cell) const;
  // For timing: with the user's data where there is any.
  void fill_timed_inputs(const Buffers& buffers, const Cell& cell) const;
  // Of the inputs, a cell's offsets alone.
  void fill_offsets(const Buffers& buffers, const Cell& cell) const;
  // With items whose sums round, each made of these floating-point numbers and no padding. There must be some.
  void fill_to_round(std::byte* values, std::uint64_t items, const std::vector<Member>& members) const;
  void write_reference(const Buffers& buffers, const Cell& cell) const;

  // For each chunk of `values` but the first and the last, the running total after it with the chunk and without.
  void drop_chunks(std::byte* values, std::uint64_t items, std::uint64_t chunk, std::byte* with,
                   std::byte* without) const;

  // A buffer's members, on the device.
  [[nodiscard]] Members members(std::size_t buffer) const { return members_.at(buffer); }

private:
  [[nodiscard]] FixtureCall call_for(const Buffers& buffers, std::uint64_t items, std::uint64_t chunk) const;
  const std::byte* keep_on_device(const std::string& what, std::span<const std::byte> bytes);
  void fill(const Buffers& buffers, const Cell& cell, bool is_timed) const;
  void launch_on_segments(const std::string& kernel, const Buffers& buffers, const Cell& cell) const;

  Workspace& workspace_;
  const Job& job_;
  std::shared_ptr<Module> module_;
  std::vector<Workspace::Block> held_;
  std::array<Members, max_buffers> members_{};
  const std::byte* initial_value_ = nullptr;
};

} // namespace primtune
