#pragma once

#include "pipeline/journal.hpp"

namespace primtune {

// A policy for each of some forms, by the form's name.
using FormPolicies = std::map<std::string, Policy>;

struct Verdict {
  Policy policy;
  Samples samples;
  std::optional<std::string> objection; // none if it may be a row
};

// Judges policies exactly as they would ship: built by nvcc, through generated headers and CUB's public API.
class Confirmation {
public:
  Confirmation(Session& session, Journal& journal, const Task& task, Policy stock);

  // Builds what is sure to be needed, for a caller with time to spare.
  void build_stock();

  std::map<std::string, Verdict> against_stock(const FormPolicies& policies);

  // Whether the challenger's policy for `form` beats the incumbent's by the rules by which it beat stock, and clearly.
  bool wins_duel(const std::string& form, const FormPolicies& challengers, const FormPolicies& incumbents);

private:
  Trial trial_against_stock(const FormPolicies& policies, const std::string& form);
  Build library(const FormPolicies& policies);
  Build stock_library();
  [[nodiscard]] Program program(const Build& library, const FormPolicies& policies, const std::string& form) const;
  [[nodiscard]] Job job(const std::string& form) const;
  [[nodiscard]] Verdict judge(const Trial& trial, const Policy& policy) const;

  Session& session_;
  Journal& journal_;
  const Workload& workload_;
  const Space& space_;
  Policy stock_;
  FormPolicies stock_forms_;
};

} // namespace primtune
