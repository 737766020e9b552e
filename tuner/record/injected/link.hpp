// The way from a recorded process to primtune. Nothing here stays open, since a program may close or inherit any file.
#pragma once

#include "record/injected/protocol.hpp"

namespace primtune::injected {

// If primtune has gone, it all does nothing, and the program carries on.
class Link {
public:
  explicit Link(std::string directory);

  // One that watches nothing, if there is no answer.
  [[nodiscard]] WatchPlan ask_for_plan(std::string_view kernel, const std::vector<std::size_t>& parameter_bytes) const;

  // Says why this process cannot be recorded, and what to do.
  void give_up(const std::string& reason) const;

  // Each takes the place of the last in one step.
  void write_report(const nlohmann::json& report) const;
  void write_keys(std::size_t kernel, std::string_view keys) const;

  // The answer is empty if there is none.
  [[nodiscard]] std::string ask(const nlohmann::json& question) const;

private:
  std::string directory_;
  std::string stem_; // of this process's files
};

} // namespace primtune::injected
