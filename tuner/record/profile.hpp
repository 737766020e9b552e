// Where a program's GPU time went, call by call.
#pragma once

#include "model/job.hpp"
#include "record/watched_program.hpp"

namespace primtune {

// The calls that took the same kernels, and whose sizes are within an eighth of each other.
struct RecordedSize : injected::SizeTally {
  Took took = Took::stock;

  // Both are means over the calls, and nothing where the launches and the samples do not tell.
  std::optional<double> items;
  std::optional<double> segments;
};

struct RecordedCall : NamedCall {
  std::vector<RecordedSize> sizes; // those that took longest come first
  std::string keys;                // a sample, only if the user asked for it

  [[nodiscard]] std::string title() const;
  [[nodiscard]] std::uint64_t calls() const;
  [[nodiscard]] double nanoseconds() const;
  // Of its operation's shapes. It is null if that has none, or is not tuned.
  [[nodiscard]] const ShapeNotation* notation() const {
    return compiled ? compiled->signature->operation->inputs.notation : nullptr;
  }
  // What the samples at that size show, or if it has none, those at all sizes.
  [[nodiscard]] injected::Lengths lengths_at(const RecordedSize& size) const;
};

struct Profile {
  DeviceInfo gpu;
  ProgramEnd end;
  std::vector<RecordedCall> calls; // those that took longest come first
  injected::Totals totals;
  std::size_t processes = 0;
  std::size_t cut_short = 0; // processes that were killed, skipped their exit handlers or outlived the program
  std::vector<Error> faults; // each is why some process is missing from it

  [[nodiscard]] double nanoseconds() const {
    return static_cast<double>(totals.kernel_nanoseconds) + static_cast<double>(totals.transfer_nanoseconds);
  }
  // Of all GPU time.
  [[nodiscard]] double share_of(double part) const { return nanoseconds() == 0 ? 0 : part / nanoseconds(); }
};

} // namespace primtune
