#pragma once

#include "measure/gpu_access.hpp"
#include "search/crossovers.hpp"
#include "select/choices.hpp"
#include "tune/trial_log.hpp"
#include "workloads/task.hpp"

namespace primtune {

// What the steps of tuning one workload share.
struct Tuning {
  // It builds stock and the fixture, side by side.
  Tuning(Session& of_run, const Task& to_tune) : Tuning(of_run, to_tune, Call::first_of(to_tune.workload)) {}
  Tuning(Session& of_run, const Task& to_tune, Call to_search);

  Session& session;
  const Task& task;
  Call searched; // the form that its JIT builds have
  Variant stock;
  TrialLog trials;

  [[nodiscard]] const Workload& workload() const { return task.workload; }
  [[nodiscard]] Row stock_row() const { return Row::of(stock.candidate); }

  // With no objection it is a row. It lacks its origin and its date.
  [[nodiscard]] Decision decision(const Choice& choice, Samples samples, std::optional<std::string> objection) const;

  // A policy of the default build with the crossover that its samples against stock suggest, if it can have one.
  [[nodiscard]] Row with_best_crossover(const Row& row, const Samples& samples) const;
  // Size classes that were too slow in some cells of those samples, with stock at those sizes.
  [[nodiscard]] Row with_losses_left_to_stock(const Row& row, const Samples& samples) const;
  // Those samples as they are for the row, which may leave some cells to stock.
  [[nodiscard]] Samples samples_for(const Row& row, Samples samples) const;
  // The same, with the lowest crossover that more samples could give it.
  [[nodiscard]] Samples samples_that_may_count(const Row& row, const Samples& samples) const;
  [[nodiscard]] ClassRules class_rules(std::size_t by) const;

  // Checks a stock program as any variant is checked, and throws a StockFailure if nothing can be compared with it.
  void check_stock(Job job, const Form& form, const Program& program);
};

// It concerns one workload or one of its forms, and does not end the run.
class StockFailure : public std::runtime_error {
public:
  StockFailure(const std::string& message, bool is_always_wrong)
      : std::runtime_error(message), is_always_wrong_(is_always_wrong) {}

  // Whether it ran to its end each time, with wrong output. A crash or a hang may as well be the machine's.
  [[nodiscard]] bool is_always_wrong() const { return is_always_wrong_; }

private:
  bool is_always_wrong_;
};

// What a row that is confirmed in this run must say of its build, if anything.
std::string build_caveat(const Builder& builder);

// As measure_until_clear(), but a fault that comes back is the challenger's own. One that passes is measured again,
// and one that the baseline has by itself is an Error.
Measurement measure_challenger(Session& session, const Job& job, const CloseCalls& close_calls = {});

} // namespace primtune
