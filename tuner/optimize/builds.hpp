// Runs the user's build command on headers that are in place only while it runs.
#pragma once

#include "optimize/hot_call.hpp"

namespace primtune {

class ProgramBuilds {
public:
  // The headers have the rows of `decisions`, and those that the directory held already.
  ProgramBuilds(const OptimizeSettings& settings, const Decisions& decisions);

  // With these candidates in the place of the program's own rows. Returns the stamp that its calls will report.
  std::string build_for_trials(const Choices& candidates);
  // With these rows too, as they would ship.
  void build_with(const Choices& rows);
  // With the rows that stay, unless the last build had those very ones. Returns whether it built.
  bool build_last(const Decisions& decisions);

  [[nodiscard]] const Choices& in_force() const { return in_force_; }
  [[nodiscard]] bool has_begun() const { return count_ > 0; }

private:
  [[nodiscard]] Choices choices_with(const Decisions& decisions) const;
  void build(const Choices& choices, const std::string& stamp, std::string_view purpose);

  const OptimizeSettings& settings_;
  Choices earlier_;
  Choices in_force_;
  std::optional<std::string> built_; // a digest of the rows of the last build, unless that was for trials
  int count_ = 0;
};

// The Error for a program that does not have the headers of the last build.
Error not_built_with_headers(const OptimizeSettings& settings, std::string_view sign);

} // namespace primtune
