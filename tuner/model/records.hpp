// What the database holds.
#pragma once

#include "model/job.hpp"

namespace primtune {

// Raise it with any change to checking or timing that makes new samples incomparable with old ones.
inline constexpr int protocol_version = 3;

struct Provenance {
  Arch arch;
  std::string card;
  std::string compiler;
  LibraryVersion library;
  std::string library_hash;
  std::string kernel_hash;
  int protocol = protocol_version;
  // Only recorded: a measurement stays current on another card of the same model, and under another driver.
  std::string uuid;
  std::string driver;

  // Whether there was a compiler for consumers.
  [[nodiscard]] bool had_driver() const { return !compiler.starts_with(arch.platform->jit); }
  [[nodiscard]] Family family() const { return family_of(arch.platform, library.series()); }

  [[nodiscard]] bool is_current_for(const Provenance& other) const {
    return is_alike_but_for_the_library(other) && library == other.library && library_hash == other.library_hash;
  }

  [[nodiscard]] bool is_alike_but_for_the_library(const Provenance& other) const {
    return arch == other.arch && card == other.card && compiler == other.compiler && kernel_hash == other.kernel_hash &&
           protocol == other.protocol;
  }

  auto operator<=>(const Provenance&) const = default;
};

enum class Stage {
  stock,      // the library's own policy, checked before anything is compared with it
  screen,     // a JIT build, briefly
  sweep,      // the same, with the run-time axes left open in the build
  race,       // a JIT build, for longer
  confirm,    // the production build against stock
  against_row // the production build against the row that it would replace
};

struct Resources {
  int registers = 0;
  int shared_bytes = 0;
  int spill_bytes = 0;

  bool operator==(const Resources&) const = default;
};

// One attempt at one policy.
struct Trial {
  std::string workload;
  std::string form;
  Stage stage = Stage::screen;
  std::string policy;
  std::string plan; // a digest of the cells and the baseline: equal plans ask the same question
  Outcome outcome = Outcome::measured;
  std::string detail;
  Resources resources;
  // Kept apart from the samples, which a compact export leaves out.
  double score = 0;
  double slowdown = 0;
  Samples samples;
  std::int64_t time_ms = 0; // since 1970

  [[nodiscard]] bool is_fault() const { return outcome != Outcome::measured && outcome != Outcome::pruned; }
  bool operator==(const Trial&) const = default;
};

// Where a decision's policy came from.
struct Origin {
  enum class Kind {
    own,        // this card's search, or its confirmation of a row
    adopted,    // another card or version, and it beat what this card's search had found
    cross_check // another card or version. It decides nothing, and `is_row` says only that it does not regress here.
  };

  std::string search; // a digest of the settings
  Kind kind = Kind::own;

  bool operator==(const Origin&) const = default;
};

// How the tuning of one form of a workload ended.
struct Decision {
  std::string workload;
  std::string form;
  Origin origin;
  bool is_row = false;
  std::string policy; // the row's; or else the best challenger's, if there was one
  std::string stock_policy;
  std::string reason; // why stock stays; or what is less sure about a row than usual
  Samples comparison; // of `policy` with stock
  std::uint64_t copy_rate = 0;
  std::int64_t time_ms = 0;
  std::string definition; // of what a workload file added; see definition_of()

  [[nodiscard]] bool is_summarised() const {
    return std::ranges::any_of(comparison, [](const CellSamples& cell) { return cell.summary.has_value(); });
  }
  [[nodiscard]] bool is_cross_check() const { return origin.kind == Origin::Kind::cross_check; }
  bool operator==(const Decision&) const = default;
};

template <class Record> struct Sourced {
  Provenance provenance;
  Record record;
};

// The records of one provenance.
struct Results {
  Provenance provenance;
  std::vector<Trial> trials;
  std::vector<Decision> decisions;

  bool operator==(const Results&) const = default;
};

using Decisions = std::vector<Sourced<Decision>>;

// As they are stored.
std::string name_of(const Origin& origin);
std::string name_of(Outcome outcome);
std::string name_of(Stage stage);
Origin parse_origin(const std::string& name);
Outcome parse_outcome(const std::string& name);
Stage parse_stage(const std::string& name);

} // namespace primtune
