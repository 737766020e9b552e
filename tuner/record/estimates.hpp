// How well a recorded call runs, and what rows would save on it.
#pragma once

#include "record/profile.hpp"

namespace primtune {

// The bytes that it must read and write over its time, as a share of the copy rate. Nothing, unless those are known.
std::optional<double> share_of_copy(const RecordedCall& call, const DeviceInfo& gpu);

struct Saving {
  Prospect prospect;
  // What the prospect's row would save, even if that is for another version of the library.
  double nanoseconds = 0;
  // The time of the calls on which it says nothing: their size is unknown, or less than any at which it was measured.
  double unjudged_nanoseconds = 0;

  [[nodiscard]] bool is_reached() const { return prospect.status == Prospect::Status::reached; }
};

// `opt_in` is null for the default build. Nothing for a call that is not tuned, or that ran only primtune's own
// kernels.
std::optional<Saving> estimate_saving(const RecordedCall& call, const KnownRows& rows, const OptIn* opt_in);

// For a whole program, in nanoseconds.
struct TotalSaving {
  double reached = 0;
  double on_other_versions = 0;
  double unjudged = 0;
};

TotalSaving total_saving(const Profile& profile, const KnownRows& rows, const OptIn* opt_in);

} // namespace primtune
