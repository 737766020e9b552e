// Which records were made with another compiler, library, kernel source or protocol than a run here would use.
#pragma once

#include "codegen/panel.hpp"

namespace primtune {

// What a run on this machine would record, as far as that is known.
struct SetupAtHand {
  struct Tools {
    std::string compiler;
    LibraryVersion library;
    std::string library_hash;
  };

  std::string kernel_hash;
  std::optional<Tools> tools; // none without a toolkit
  std::string native_kernel_hash;
};

using SetupsAtHand = std::map<Vendor, SetupAtHand>;

struct Staleness {
  struct Change {
    std::string field; // of a provenance
    std::string was;
    std::string now;
  };

  std::vector<Change> changes;
  Strings unchecked; // the fields that there is nothing here to compare with
};

// Nothing is stale for a vendor that `at_hand` lacks.
Staleness staleness_of(const Sourced<Decision>& decision, const SetupsAtHand& at_hand);

// A line for each architecture, version, card and cause, and the remedy; nothing if no row is stale.
std::string staleness_notes(const Panels& panels, const SetupsAtHand& at_hand);

// A few of the slots' workloads, and how many more there are.
std::string some_workloads(const std::vector<Slot>& slots);

} // namespace primtune
