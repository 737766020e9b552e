#pragma once

#include "gpu/fixture.hpp"
#include "gpu/runner.hpp"

#include <functional>
#include <map>

namespace primtune {

// A job's two sides with their buffers. A smaller cell reads the start of the largest one's input.
class Contest {
public:
  // `job` must outlive it.
  Contest(Workspace& workspace, const Job& job);

  // Side 0 is the baseline.
  void run(std::size_t side, const Cell& cell) const;

  // What the call that ran last had to read and write.
  [[nodiscard]] std::uint64_t bytes_moved(const Cell& cell) const;

private:
  struct Operation {
    Buffers buffers{};
    Counts counts;
  };

  std::byte* hold(const std::string& key, std::uint64_t bytes, const std::function<void(std::byte*)>& fill);
  void point_at_inputs(Operation& operation, const Cell& cell, std::uint64_t items);

  Workspace& workspace_;
  const Job& job_;
  std::array<Runner, 2> sides_;
  std::uint64_t storage_bytes_ = 0;
  Workspace::Block storage_;
  std::vector<Workspace::Block> held_;
  std::map<std::string, Operation> operations_; // by cell
};

} // namespace primtune
