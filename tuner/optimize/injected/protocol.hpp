// What primtune and its library say to each other in a run of a trial build. docs/architecture.md describes it.
#pragma once

#include "record/injected/protocol.hpp"

namespace primtune::injected {

// It names the directory that holds primtune's socket.
inline constexpr const char* trial_directory_variable = "PRIMTUNE_TRIAL_DIRECTORY";

// As a trial::Offer has it.
struct OfferedCall {
  std::string stamp;
  std::string compiler;
  int library_version = 0;
  std::string architectures;
  bool has_opt_in = false;
  std::string stem;
  std::vector<int> widths;
  std::uint64_t key = 0;
  std::uint32_t name = 0;
  bool rounds = false;
  bool takes_policies = false;
  bool has_other_rows = false;
  bool borrows_storage = false;

  std::string file;                             // the executable or library that makes it
  std::map<std::string, std::uint64_t> kernels; // that stock launches, with their numbers of blocks
  std::uint64_t items = 0;
};

// The answer to that. It comes once for each range of sizes.
struct TrialOrder {
  std::vector<unsigned> candidates;
  int time_limit = 0; // in seconds
};

// The library sends one of these before each candidate's first launch, so that a process which dies has named the
// cause, and one after its last.
struct TrialNote {
  static constexpr const char* started = "started";
  static constexpr const char* skipped = "skipped"; // the call, at this size

  int process = 0;
  std::uint32_t name = 0;
  std::uint64_t items = 0;
  unsigned candidate = 0;
  std::string state; // one of those two, or the name of an Outcome
  std::string detail;
  std::vector<std::int64_t> baseline;
  std::vector<std::int64_t> challenger;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OfferedCall, stamp, compiler, library_version, architectures, has_opt_in, stem,
                                   widths, key, name, rounds, takes_policies, has_other_rows, borrows_storage, file,
                                   kernels, items)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TrialOrder, candidates, time_limit)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TrialNote, process, name, items, candidate, state, detail, baseline, challenger)

} // namespace primtune::injected
