#pragma once

#include "tune/confirming/shipped_build.hpp"
#include "tune/schedule.hpp"
#include "tune/workload_tuner.hpp"

namespace primtune {

// Confirms a cohort's existing rows where that is due, searches, confirms the finalists, and stores the decisions.
class CohortTuner {
public:
  CohortTuner(Session& session, Cohort cohort) : session_(session), cohort_(std::move(cohort)) {}

  // With a deadline it may be called again, and goes on from where it was. False once there is nothing left to try.
  bool run(Schedule& schedule, std::size_t place);

  [[nodiscard]] const Cohort& cohort() const { return cohort_; }
  [[nodiscard]] bool is_decided() const { return is_decided_; }
  [[nodiscard]] bool has_failure() const { return has_failure_; }

private:
  void start();
  void confirm_rows();
  bool search(const Schedule& schedule, const Schedule::Turn& turn, bool will_confirm);
  bool run_round(bool only_usual_rounds);
  void exchange_leaders();
  [[nodiscard]] Seconds time_to_confirm(const Schedule& schedule) const;
  bool search_other_forms(const Schedule& schedule);
  void race_and_confirm(const Schedule& schedule);
  // It returns a summary for each workload.
  std::map<std::string, std::string> store_decisions(bool after_search);
  void decide(bool after_search);
  void for_each_tuner(const std::function<void(WorkloadTuner&)>& work);

  Session& session_;
  Cohort cohort_;
  WorkloadTuners tuners_;
  ShippedBuild stock_{session_.builder};
  std::size_t rounds_ = 0;
  Clock::time_point stock_started_;
  std::atomic<double> stock_seconds_ = -1; // until it is built
  Seconds last_round_{0};
  std::optional<Seconds> last_confirmation_;
  bool is_decided_ = false;
  std::atomic<bool> has_failure_ = false;
};

} // namespace primtune
