#pragma once

#include "tune/cohorts.hpp"
#include "tune/confirming/form_decisions.hpp"
#include "tune/searching/row_search.hpp"

namespace primtune {

// One workload's search, the finalists that it puts forward, and what is decided for its forms.
struct WorkloadTuner {
  // It throws a StockFailure if there is to be a search and nothing can be compared with stock.
  WorkloadTuner(Session& session, const Task& task, Depth depth);

  Tuning tuning;
  FormDecisions forms;
  std::unique_ptr<RowSearch> search; // null when rows are only confirmed
  std::vector<Finalist> finalists;
  bool retunes;
  std::set<std::string> other_forms_searched;

  [[nodiscard]] const Workload& workload() const { return tuning.workload(); }
  void choose_finalists();
  // Searches a form that is still without a row, and puts forward its finalists, for those forms alone. With no such
  // form left it has no finalists.
  void search_another_form();
  [[nodiscard]] bool searches_other_forms() const { return !other_forms_searched.empty(); }
  // How its forms stand, as the end of the search or only of confirming the rows that it had.
  std::vector<Decision> decisions(bool after_search);
};

using WorkloadTuners = std::vector<std::unique_ptr<WorkloadTuner>>;

// Whether the database already holds the decisions that these settings would reach. A budget can always go further.
bool is_already_tuned(const Session& session, const Task& task);

// How far a member of that cohort searches.
Depth depth_of(const Session& session, const Task& task, const Cohort& cohort);

} // namespace primtune
