#pragma once

#include "tune/tuning.hpp"

namespace primtune {

// Where each form of a workload stands: what the database held for it, and what has been confirmed since.
class FormDecisions {
public:
  explicit FormDecisions(const Tuning& tuning);

  // Every form that can be confirmed here, each with the same row.
  [[nodiscard]] std::vector<Choice> all_with(const Row& row) const;
  // The rows that were decided with another card, compiler or library, and are not yet known to hold here.
  [[nodiscard]] std::vector<Choice> unconfirmed_rows() const;
  [[nodiscard]] std::vector<Choice> rows() const;
  [[nodiscard]] std::optional<double> row_score(const Call& call) const;

  // One that is no row is kept only where there is no other. None at all leaves the form to the next run.
  void record(const Call& call, std::optional<Decision> decision);
  [[nodiscard]] bool has_undecided_form() const { return has_undecided_form_; }
  // Why stock stays in the forms for which nothing is confirmed.
  void explain(std::optional<Decision> fallback) { fallback_ = std::move(fallback); }

  // Dated now. While a search is still to come, a form for which nothing is confirmed gets none.
  [[nodiscard]] std::vector<Decision> decisions(const std::string& search, bool is_final);

private:
  [[nodiscard]] const Sourced<Decision>* starting_point(const Call& call) const;
  [[nodiscard]] Decision unconfirmed_decision(const Call& call) const;

  const Tuning& tuning_;
  const Session& session_;
  std::vector<Call> calls_;
  Decisions earlier_;
  std::map<std::string, Decision> decided_; // by form
  std::vector<Choice> unconfirmed_;
  std::optional<Decision> fallback_;
  std::int64_t time_ms_ = 0;
  bool has_undecided_form_ = false;
};

} // namespace primtune
