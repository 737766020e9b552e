// Records, sorted into groups whose figures may be compared with each other.
#pragma once

#include "model/call.hpp"
#include "model/records.hpp"
#include "search/comparison.hpp"

#include <set>

namespace primtune::page {

// The newest decision about one form on one model of card.
struct FormResult {
  Provenance provenance;
  Decision decision;
  std::optional<Comparison> comparison;
  std::optional<std::string> overruled_by; // the policy that the headers hold for other cards' sake; empty for stock

  // Of the policy that is in force, so 1 where stock stays.
  [[nodiscard]] double speedup() const { return decision.is_row && comparison ? comparison->score : 1; }
};

// What is known of one workload in one set-up.
struct Evidence {
  Workload workload;
  std::vector<FormResult> form_results; // in the order of the forms
  std::vector<Trial> trials;            // oldest first
  std::size_t left_out = 0;             // trials that are stale, or were timed on other cells
  std::set<Provenance> sources;

  [[nodiscard]] std::string name() const { return workload.name(); }
  // A stored policy, short enough for a table. One that lies outside the space, as stock's may, stays as it is.
  [[nodiscard]] std::string brief(const std::string& policy) const;
  [[nodiscard]] const FormResult* result_on(const std::string& form) const;
  // The first form with a row, or else the first form. Null if none was decided.
  [[nodiscard]] const FormResult* lead() const;
  [[nodiscard]] bool was_searched() const;
};

// An architecture, a model of card and a minor version of the library, in one kind of build.
struct Setup {
  Arch arch;
  std::string card;
  std::string library; // "CCCL 3.0"
  std::vector<Evidence> workloads;
};

// `decisions` are oldest first. A record that comes twice counts once.
std::vector<Setup> sort_into_setups(Decisions decisions, std::vector<Sourced<Trial>> trials);

bool is_search(Stage stage);

// Whether it was timed, with a score that a measurement could give.
bool has_score(const Trial& trial);

} // namespace primtune::page
