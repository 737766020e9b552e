#pragma once

#include "model/primitive.hpp"
#include "model/records.hpp"

#include <map>
#include <string>
#include <tuple>

namespace primtune {

// What a row is for. Signed and unsigned twins share a slot, under the signed name.
struct Slot {
  Arch arch;
  std::string workload;
  std::string form;
  int series = 0; // of the library

  [[nodiscard]] std::string name() const;
  [[nodiscard]] Slot on(int other_series) const { return {arch, workload, form, other_series}; }
  [[nodiscard]] Slot plain() const { return {arch, plain_name(workload), form, series}; }

  auto operator<=>(const Slot&) const = default;
};

// What was decided for a slot: a policy, or none, which is stock.
struct Choice {
  Workload workload;
  std::optional<Policy> policy;
  std::string evidence; // one line

  [[nodiscard]] std::string policy_text() const;
  [[nodiscard]] bool faults_on(int series) const;
};

using Choices = std::map<Slot, Choice>;

Slot slot_of(const Sourced<Decision>& decision);

// Every name and value is parsed on the way, so nothing but valid policies can reach a header.
Choice make_choice(const Slot& slot, const std::string& policy, const std::string& evidence,
                   const std::string& definition = {});
Choices choices_from(const std::vector<Sourced<Decision>>& decisions);

Choices choices_for(Vendor vendor, Choices choices);

// Those that have a policy.
Choices rows_among(const Choices& choices);

} // namespace primtune
