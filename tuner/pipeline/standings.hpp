#pragma once

#include "pipeline/confirmation.hpp"

namespace primtune {

// Where each form of a workload stands: what the database held for it, and what has been confirmed since.
class Standings {
public:
  Standings(Session& session, Contender& contender);

  // Every form that can be confirmed here, each with the same policy.
  [[nodiscard]] std::vector<Bid> bids_for(const Policy& policy) const;

  // The rows that were decided with another card, compiler or library, and are not yet known to hold here.
  [[nodiscard]] std::vector<Bid> unconfirmed_rows() const;
  [[nodiscard]] std::vector<Bid> rows() const;

  // The score of the row for the form that `bid` is for, if it has one.
  [[nodiscard]] std::optional<double> row_score(const Bid& bid) const;

  [[nodiscard]] double bar(const Bid& bid) const;

  // A verdict with an objection is kept only where there is no other. A void one leaves the form to the next run.
  void record(const Bid& bid, Verdict verdict);
  [[nodiscard]] bool has_undecided_form() const { return has_undecided_form_; }

  // Why stock stays in the forms for which nothing is confirmed.
  void explain(Verdict best_raced) { best_raced_ = std::move(best_raced); }

  // While a search is still to come, a form without a verdict gets no decision.
  [[nodiscard]] std::vector<Decision> decisions(const std::string& search, bool is_final);

private:
  [[nodiscard]] const Sourced<Decision>* standing_decision(const std::string& form) const;
  [[nodiscard]] Verdict held_to_the_bar(const Form& form, Verdict verdict) const;
  [[nodiscard]] Verdict verdict_for(const Form& form) const;

  Session& session_;
  Contender& contender_;
  std::vector<Form> forms_;
  std::vector<Sourced<Decision>> earlier_;
  std::map<std::string, Verdict> verdicts_;
  std::vector<Bid> unconfirmed_;
  std::optional<Verdict> best_raced_;
  std::int64_t time_ms_ = 0;
  bool has_undecided_form_ = false;
};

// Only the first has a JIT build. Without nvcc, whatever was decided for the others stands.
std::vector<Form> confirmable_forms(const Session& session, const Workload& workload);

// This card's newest decision for a plain workload on this version of the library, if that is a row.
const Decision* plain_row(const Session& session, const Workload& plain, const Form& form);

// The score that a row must pass: for size classes that of the plain row, which they would hide, and else 0.
double bar_for(const Session& session, const Workload& workload, const Form& form);

// What a row that is confirmed in this run must say of its build, if anything.
std::string build_caveat(const Session& session);

} // namespace primtune
