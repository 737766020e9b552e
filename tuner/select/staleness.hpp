// Which records were made with another compiler, library, kernel source or protocol than a run here would use.
#pragma once

#include "select/selection.hpp"

namespace primtune {

// What a run on this machine would record of its tools.
struct ToolsAtHand {
  std::string compiler;
  LibraryVersion library;
  std::string library_hash;
};

// With none for a platform whose toolkit is not here.
using SetupsAtHand = std::map<const Platform*, std::optional<ToolsAtHand>>;

struct Staleness {
  struct Change {
    std::string field; // of a provenance
    std::string was;
    std::string now;
  };

  std::vector<Change> changes;
  Strings unchecked; // the fields that there is nothing here to compare with
};

// Nothing is stale for a platform that `at_hand` lacks.
Staleness staleness_of(const Sourced<Decision>& decision, const SetupsAtHand& at_hand);

// A line for each architecture, version, card and cause, and the remedy; nothing if no row is stale.
std::string staleness_notes(const Selections& selections, const SetupsAtHand& at_hand);

// A few of the keys' workloads, and how many more there are.
std::string some_workloads(const std::vector<RowKey>& keys);

} // namespace primtune
