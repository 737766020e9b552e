#include "tune/cohort_tuner.hpp"

#include "base/parallel.hpp"
#include "measure/gpu_access.hpp"
#include "model/panel.hpp"
#include "select/selection.hpp"
#include "tune/confirming/confirmation.hpp"
#include "tune/confirming/finalists.hpp"

#include <bit>

namespace primtune {
namespace {

std::string summary_of(const Workload& workload, const std::vector<Decision>& decisions) {
  Strings scores;
  for (const Decision& decision : decisions) {
    scores.push_back(decision.is_row ? fmt::format("{:.3f}x", compare(decision.comparison).score)
                                     : without_a_row(workload));
  }
  return join(scores, " ");
}

} // namespace

bool CohortTuner::run(Schedule& schedule, std::size_t place) {
  std::optional<Schedule::Turn> turn(std::in_place, schedule, place);
  if (!is_decided_) {
    if (place == 0 && session_.search.kind != SearchKind::none) {
      session_.builder.warm_up(cohort_.front()->workload);
    }
    for (const Task* task : cohort_) {
      // Cohorts that share a stretch of a budget must share the compilers too.
      session_.builder.set_turn(task->workload, schedule.has_deadline() ? place / schedule.at_once() : place);
    }
    start();
  }
  if (session_.search.kind == SearchKind::none) {
    if (!schedule.has_deadline()) {
      turn.reset();
    }
    confirm_rows();
    return false;
  }
  // What is found too late to confirm is still stored, for a later run.
  const bool will_confirm = !is_decided_ || schedule.has_time_for(last_round_ + time_to_confirm(schedule));
  bool has_more = false;
  side_by_side(
      [&] {
        const auto take_turn = [&] {
          has_more = search(schedule, *turn, will_confirm);
          // A cohort that might not get to its decisions must not take the compilers from one that can.
          if (is_decided_ || schedule.has_time_for(last_round_ + time_to_confirm(schedule))) {
            turn.reset();
          }
        };
        if (std::ranges::all_of(tuners_, [](const auto& tuner) { return tuner->retunes; })) {
          // Their search is over before the driver has built their rows.
          side_by_side([&] { confirm_rows(); }, take_turn);
        } else {
          confirm_rows();
          take_turn();
        }
        if (will_confirm) {
          race_and_confirm(schedule);
        }
      },
      [&] { stock_seconds_ = stock_.build_ahead().count(); });
  return has_more;
}

void CohortTuner::start() {
  tuners_.resize(cohort_.size());
  parallel_for(cohort_.size(), cohort_.size(), [&](std::size_t i) {
    const Workload& workload = cohort_[i]->workload;
    if (const std::uint64_t largest = largest_size(workload, session_.device); largest < uncut_size(workload)) {
      session_.progress.note(fmt::format("{}: cells are cut to 2^{} items to fit the GPU's free memory",
                                         workload.name(), std::countr_zero(largest)));
    }
    try {
      session_.progress.show_activity(workload.name(), "compiling");
      tuners_[i] = std::make_unique<WorkloadTuner>(session_, *cohort_[i], depth_of(session_, *cohort_[i], cohort_));
    } catch (const StockFailure& failure) {
      has_failure_ = true;
      session_.progress.finish(workload.name(), std::string("not tuned: ") + failure.what());
    }
  });
  std::erase(tuners_, nullptr);
  stock_ = build_of(session_.builder, tuners_, [](WorkloadTuner& tuner) { return tuner.forms.all_with({}); });
  stock_started_ = Clock::now();
}

void CohortTuner::confirm_rows() {
  const ShippedBuild rows =
      build_of(session_.builder, tuners_, [](WorkloadTuner& tuner) { return tuner.forms.unconfirmed_rows(); });
  if (rows.size() != 0) {
    side_by_side([&] { rows.build_ahead(); }, [&] { stock_.build_ahead(); });
  }
  for (const auto& tuner : tuners_) {
    const std::vector<Choice> choices = tuner->forms.unconfirmed_rows();
    for (const Choice& choice : choices) {
      session_.progress.show_activity(tuner->workload().name(), "confirming its rows");
      tuner->forms.record(choice.call, confirm(tuner->tuning, choice, rows, stock_));
    }
    if (session_.search.kind != SearchKind::none && !choices.empty()) {
      // These rows hold now, even if the search is cut short.
      session_.store.add({{session_.provenance_of(tuner->workload()), {}, tuner->decisions(false)}});
    }
  }
  if (session_.search.kind == SearchKind::none) {
    decide(false);
  }
}

void CohortTuner::race_and_confirm(const Schedule& schedule) {
  const Clock::time_point started = Clock::now();
  for_each_tuner([](WorkloadTuner& tuner) { tuner.choose_finalists(); });
  const auto may_go_on = [&](bool is_built) {
    if (schedule.has_deadline()) {
      // The time may run out in the next rank.
      store_decisions(true);
    }
    return is_built || schedule.has_time_for(Seconds(stock_seconds_));
  };
  const bool is_first_decision = !is_decided_;
  confirm_finalists(session_.builder, tuners_, stock_, may_go_on);
  last_confirmation_ = std::max<Seconds>(last_confirmation_.value_or(Seconds(0)), Clock::now() - started);
  while (is_first_decision && search_other_forms(schedule)) {
    confirm_finalists(session_.builder, tuners_, stock_, may_go_on);
  }
  decide(true);
}

// False if that gave no finalists.
bool CohortTuner::search_other_forms(const Schedule& schedule) {
  constexpr int usual_rounds = 3;
  if (session_.search.kind != SearchKind::adaptive ||
      !schedule.has_time_for((usual_rounds * last_round_) + time_to_confirm(schedule))) {
    return false;
  }
  for_each_tuner([](WorkloadTuner& tuner) { tuner.search_another_form(); });
  return std::ranges::any_of(tuners_, [](const auto& tuner) { return !tuner->finalists.empty(); });
}

// A cohort's first turn stops after the usual rounds even if time is left. That gives rows early, and shows how long
// confirming takes.
bool CohortTuner::search(const Schedule& schedule, const Schedule::Turn& turn, bool will_confirm) {
  while (true) {
    const Clock::time_point started = Clock::now();
    if (!run_round(!is_decided_)) {
      return !is_decided_;
    }
    // Until it has been measured, the last race is taken to last as long as a round, since it builds its entrants too.
    const Seconds round = last_round_ = Clock::now() - started;
    const Seconds reserve = will_confirm ? time_to_confirm(schedule) + (is_decided_ ? Seconds(0) : round) : Seconds(0);
    if (Clock::now() + (will_confirm ? round : round / 2) > turn.end(reserve)) {
      return true;
    }
  }
}

bool CohortTuner::run_round(bool only_usual_rounds) {
  // The leaders of the first round are mostly the prior's, which related workloads share anyway.
  if (rounds_++ >= 2) {
    exchange_leaders();
  }
  std::atomic<bool> measured_any = false;
  for_each_tuner([&](WorkloadTuner& tuner) {
    if (!(only_usual_rounds && tuner.search->has_had_usual_rounds()) && tuner.search->run_round()) {
      measured_any = true;
    }
  });
  return measured_any;
}

void CohortTuner::exchange_leaders() {
  for (const auto& giver : tuners_) {
    for (const auto& taker : tuners_) {
      if (giver != taker && are_related(giver->workload(), taker->workload())) {
        taker->search->take_leaders_of(*giver->search);
      }
    }
  }
}

// The finalists' builds take about as long as stock's. The GPU's part is shared with the cohorts that end with this
// one.
Seconds CohortTuner::time_to_confirm(const Schedule& schedule) const {
  constexpr Seconds racing_a_workload{0.6};
  constexpr Seconds confirming_a_form{0.3};
  constexpr double margin = 1.2;
  const Seconds building = stock_seconds_ < 0 ? Seconds(Clock::now() - stock_started_) : Seconds(stock_seconds_);
  const Seconds measuring = (racing_a_workload * tuners_.size()) + (confirming_a_form * stock_.size());
  return margin * last_confirmation_.value_or(building + (measuring * schedule.at_once()));
}

// In one transaction, so that a run which resumes finds the same cohort, and asks the same questions.
std::map<std::string, std::string> CohortTuner::store_decisions(bool after_search) {
  Results results{session_.provenance_of(cohort_.front()->workload), {}, {}};
  std::map<std::string, std::string> summaries;
  for (const auto& tuner : tuners_) {
    const std::vector<Decision> decisions = tuner->decisions(after_search);
    summaries[tuner->workload().name()] = summary_of(tuner->workload(), decisions);
    if (tuner->forms.has_undecided_form()) {
      has_failure_ = true;
    }
    std::ranges::copy(decisions, std::back_inserter(results.decisions));
  }
  session_.store.add({results});
  is_decided_ = true;
  return summaries;
}

void CohortTuner::decide(bool after_search) {
  for (const auto& [workload, summary] : store_decisions(after_search)) {
    session_.progress.finish(workload, summary);
  }
}

void CohortTuner::for_each_tuner(const std::function<void(WorkloadTuner&)>& work) {
  parallel_for(tuners_.size(), tuners_.size(), [&](std::size_t i) { work(*tuners_[i]); });
}

} // namespace primtune
