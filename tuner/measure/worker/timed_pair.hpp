#pragma once

#include "measure/worker/runner.hpp"

#include <functional>

namespace primtune {

// A job's two sides with their buffers. A smaller cell reads the start of the largest one's input.
class TimedPair {
public:
  enum class Inputs { filled, unfilled }; // unfilled ones are for calls that are queued and never run

  // `job` must outlive it.
  TimedPair(Workspace& workspace, const Job& job, Inputs inputs = Inputs::filled);

  // Side 0 is the baseline.
  void run(std::size_t side, const Cell& cell) const;

  [[nodiscard]] std::uint64_t input_items() const { return input_items_; }

  // What the call that ran last had to read and write.
  [[nodiscard]] std::uint64_t bytes_moved(const Cell& cell) const;

private:
  struct Prepared {
    Buffers buffers{};
    Counts counts;
  };

  std::byte* hold_input(const std::string& key, std::uint64_t bytes, const std::function<void(std::byte*)>& fill);
  void point_at_inputs(Prepared& prepared, const Cell& cell, std::uint64_t items);

  Workspace& workspace_;
  const Job& job_;
  Inputs inputs_;
  std::array<Runner, 2> sides_;
  std::uint64_t input_items_ = 0;
  std::uint64_t storage_bytes_ = 0;
  Workspace::Block storage_;
  std::vector<Workspace::Block> held_;
  std::map<std::string, Prepared> prepared_; // by cell
};

} // namespace primtune
