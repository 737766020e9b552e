#include "tune/confirming/confirmation.hpp"

#include "measure/gpu_access.hpp"

namespace primtune {
namespace {

// A policy is timed at every size, so that one trial answers for any crossover.
std::string timed_text(const Choice& choice) { return format_row(choice.call.workload, choice.row.with_crossover(0)); }

TrialLog::Question question_against_stock(const Session& session, const Choice& choice, const Job& job) {
  return {choice.call.form.name, Stage::confirm, timed_text(choice),
          plan_of(job, session.builder.has_driver() ? shipped_build : jit_build)};
}

std::optional<std::string> objection_to(const Tuning& tuning, const Trial& trial, const Samples& samples) {
  if (trial.outcome != Outcome::measured) {
    return name_of(trial.outcome) + ": " + first_lines(trial.detail, 1);
  }
  return objection(compare(samples), tuning.session.search.max_regression);
}

Job with_sides(const Session& session, Job job, const Variant& baseline, const Variant& challenger) {
  job.baseline = baseline.program;
  job.challenger = challenger.program;
  watch_wave_edges(job, session.device);
  return job;
}

// Many kernels compile to the same machine code from one version of the library to the next. If both sides launch just
// what they did on another, its timing holds, and only the output is checked.
Measurement measure_unless_unchanged(Tuning& tuning, const TrialLog::Question& question, const Job& job,
                                     const CloseCalls& close_calls) {
  Session& session = tuning.session;
  if (!session.builder.has_driver() || job.operation->differs_in_a_graph) {
    return measure_challenger(session, job, close_calls);
  }
  Job listing = job;
  listing.lists_launches = true;
  Measurement checked = measure_challenger(session, listing, {.doublings = 0});
  if (checked.outcome != Outcome::measured) {
    return checked;
  }
  const std::string detail = checked.launches.empty() ? "" : "launches " + checked.launches;
  if (const Samples* samples = tuning.trials.samples_elsewhere(question, detail)) {
    ++session.timings_spared;
    return {Outcome::measured, detail, *samples};
  }
  Measurement timed = measure_challenger(session, job, close_calls);
  timed.detail = timed.outcome == Outcome::measured ? detail : timed.detail;
  return timed;
}

// Stock's wrong output in one form is the library's fault only if the GPU still gets the search's form right.
bool is_librarys_fault(Tuning& tuning, const StockFailure& failure) {
  Job control = tuning.session.job_for(tuning.searched, Effort::confirm);
  control.cells.clear();
  control.challenger = tuning.stock.program;
  return failure.is_always_wrong() && tuning.session.bench.measure(control).outcome == Outcome::measured;
}

std::nullopt_t undecided(const Tuning& tuning, std::string_view reason) {
  tuning.session.progress.note(
      fmt::format("warning: {}: {}. That is left undecided, and the same command tries it again.",
                  tuning.workload().name(), reason));
  return std::nullopt;
}

} // namespace

std::optional<Decision> confirm(Tuning& tuning, const Choice& choice, const ShippedBuild& challengers,
                                const ShippedBuild& stock, Crossover crossover) {
  Session& session = tuning.session;
  const Call& call = choice.call;
  const RunTimeValue& by = call.workload.operation->chooses_by.at(choice.row.by);
  if (const std::uint64_t from = choice.row.classes.back().from;
      by.cell_with(from, {}).items > last_crossover(call.workload, largest_size(call.workload, session.device))) {
    return undecided(tuning,
                     fmt::format("the GPU has too little free memory for the size class from {} {}", from, by.name));
  }
  const Job job = session.job_for(call, Effort::confirm);
  const TrialLog::Question question = question_against_stock(session, choice, job);
  const auto attempt = [&]() -> TrialLog::Answer {
    const Variant challenger = challengers.variant_for(tuning, call);
    // This throws if the driver cannot build stock either.
    const Variant baseline = stock.variant_for(tuning, call);
    if (!challenger.build.succeeded()) {
      return unbuilt(challenger.build);
    }
    tuning.check_stock(job, call.form, baseline.program);
    const auto as_judged = [&](const Samples& samples) {
      return crossover == Crossover::as_given ? tuning.samples_for(choice.row, samples)
                                              : tuning.samples_that_may_count(choice.row, samples);
    };
    return {measure_unless_unchanged(tuning, question, with_sides(session, job, baseline, challenger),
                                     {.as_judged = as_judged}),
            challenger.build.resources};
  };
  try {
    const Trial trial = tuning.trials.answer(question, attempt);
    const auto decision_for = [&](const Row& row) {
      const Samples samples = tuning.samples_for(row, trial.samples);
      return tuning.decision({call, row}, samples, objection_to(tuning, trial, samples));
    };
    Decision as_given = decision_for(choice.row);
    const bool has_classes = call.workload.has_size_classes();
    if (crossover == Crossover::as_given || (as_given.is_row && (has_classes || choice.row.crossover() != 0))) {
      return as_given;
    }
    if (!has_classes) {
      return decision_for(tuning.with_best_crossover(choice.row, trial.samples));
    }
    // If what is left of it fails too, the first objection is the one that names the cause.
    const Decision mended = decision_for(tuning.with_losses_left_to_stock(choice.row, trial.samples));
    return mended.is_row ? mended : as_given;
  } catch (const StockFailure& failure) {
    // A fault of the library's in one form says nothing of the others.
    if (is_librarys_fault(tuning, failure)) {
      return tuning.decision(choice, {}, failure.what());
    }
    return undecided(tuning, failure.what());
  }
}

bool was_confirmed(Tuning& tuning, const Choice& choice) {
  return tuning.trials.knows(
      question_against_stock(tuning.session, choice, tuning.session.job_for(choice.call, Effort::confirm)));
}

bool beats_row(Tuning& tuning, const Choice& choice, const ShippedBuild& challengers, const ShippedBuild& rows) {
  Session& session = tuning.session;
  const Call& call = choice.call;
  const Job job = session.job_for(call, Effort::confirm);
  const Choice& present = *rows.choice_for(call);
  const TrialLog::Question question{call.form.name, Stage::against_row, timed_text(choice),
                                    plan_of(job, timed_text(present))};
  if (!tuning.trials.knows(question) && !rows.variant_for(tuning, call).build.succeeded()) {
    return true; // it has beaten stock, and the row's fault is not its own
  }
  // Below the later crossover one of the two is stock, which the other has been held against.
  const std::uint64_t later = std::max(choice.row.crossover(), present.row.crossover());
  const auto as_judged = [&](const Samples& samples) {
    return later == 0 ? samples : tuning.samples_for(choice.row.with_crossover(later), samples);
  };
  const Trial trial = tuning.trials.answer(question, [&]() -> TrialLog::Answer {
    const Variant challenger = challengers.variant_for(tuning, call);
    if (!challenger.build.succeeded()) {
      return unbuilt(challenger.build);
    }
    const Job pair = with_sides(session, job, rows.variant_for(tuning, call), challenger);
    return {measure_challenger(session, pair, {.as_judged = as_judged}), challenger.build.resources};
  });
  if (trial.outcome != Outcome::measured) {
    // A race may have passed the check against stock by luck.
    tuning.trials.overrule(question_against_stock(session, choice, job), trial);
  }
  return trial.outcome == Outcome::measured &&
         replaces_a_row(compare(as_judged(trial.samples)), session.search.max_regression);
}

} // namespace primtune
