#include "tune/tuning.hpp"

#include "base/parallel.hpp"
#include "measure/gpu_access.hpp"

#include <limits>

namespace primtune {

Tuning::Tuning(Session& of_run, const Task& to_tune, Call to_search)
    : session(of_run), task(to_tune), searched(std::move(to_search)), trials(session, task.workload) {
  // Where only the driver's builds are timed, this one just tells stock's policy, and needs few of a class's stand-ins.
  const bool is_timed = session.search.kind != SearchKind::none || !session.builder.has_driver();
  side_by_side([&] { stock = session.builder.stock(searched, is_timed ? Effort::race : Effort::screen); },
               [&] { session.builder.fixture(workload()); });
}

Decision Tuning::decision(const Choice& choice, Samples samples, std::optional<std::string> objection) const {
  return {.workload = workload().name(),
          .form = choice.call.form.name,
          .is_row = !objection,
          .policy = choice.row_text(),
          .stock_policy = format_row(workload(), stock_row()),
          .reason = std::move(objection).value_or(build_caveat(session.builder)),
          .comparison = std::move(samples),
          .copy_rate = session.device.copy_rate,
          .definition = definition_of(*workload().custom)};
}

Row Tuning::with_best_crossover(const Row& row, const Samples& samples) const {
  if (samples.empty() || workload().has_size_classes() || !workload().library().takes_a_crossover()) {
    return row;
  }
  return row.with_crossover(choose_crossover(compare(samples), class_rules(row.by)));
}

Samples Tuning::samples_that_may_count(const Row& row, const Samples& samples) const {
  if (workload().has_size_classes() || !workload().library().takes_a_crossover()) {
    return samples_for(row, samples);
  }
  // Doubt about a cell must not raise it, or that doubt would never be cleared.
  ClassRules hopeful = class_rules(row.by);
  hopeful.max_regression = std::numeric_limits<double>::infinity();
  const std::uint64_t lowest = choose_crossover(compare(samples), hopeful);
  return samples_for(row.with_crossover(row.crossover() == 0 ? lowest : std::min(lowest, row.crossover())), samples);
}

Row Tuning::with_losses_left_to_stock(const Row& row, const Samples& samples) const {
  return samples.empty() ? row : with_stock_where_slow(row, samples, class_rules(row.by));
}

ClassRules Tuning::class_rules(std::size_t by) const {
  ClassRules rules{.max_regression = session.search.max_regression,
                   .last_crossover = last_crossover(workload(), largest_size(workload(), session.device)),
                   .by = workload().operation->chooses_by.at(by)};
  // A class row reaches many calls of a program, and each of its kernels is compiled for each.
  rules.most_kernels -= workload().is_class() ? 1 : 0;
  return rules;
}

Samples Tuning::samples_for(const Row& row, Samples samples) const {
  return with_stock_as_in(row, workload().operation->chooses_by.at(row.by), std::move(samples));
}

void Tuning::check_stock(Job job, const Form& form, const Program& program) {
  job.cells.clear();
  job.challenger = program;
  const std::string plan = plan_of(job, program.launches.empty() ? shipped_build : jit_build);
  trials.answer({form.name, Stage::stock, format_row(workload(), stock_row()), plan}, [&] {
    const Measurement first = session.bench.measure(job);
    const Measurement measurement = first.outcome == Outcome::measured ? first : session.bench.measure(job);
    // Thrown and not recorded, so that the next run tries again.
    if (measurement.outcome != Outcome::measured) {
      throw StockFailure(fmt::format("the library's own policy fails the check in the form {}: {}: {}", form.name,
                                     name_of(measurement.outcome), measurement.detail),
                         first.outcome == Outcome::wrong_output && measurement.outcome == Outcome::wrong_output);
    }
    return TrialLog::Answer{measurement, {}};
  });
}

std::string build_caveat(const Builder& builder) {
  return builder.has_driver() ? "" : "confirmed on the JIT build, without " + builder.platform().driver;
}

} // namespace primtune
