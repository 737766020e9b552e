#include "pipeline/confirmation.hpp"

#include "pipeline/blame.hpp"
#include "pipeline/gpu_access.hpp"
#include "pipeline/measured_landscape.hpp"

namespace primtune {
namespace {

Job confirming_job(Session& session, const Bid& bid) {
  const Workload& workload = bid.contender->task.workload;
  return make_job(session.builder, workload, bid.form, Effort::confirm, largest_size(workload, session.device));
}

Journal::Question question_against_stock(const Session& session, const Bid& bid, const Job& job) {
  return {bid.form.name, Stage::confirm, bid.contender->task.space.format(bid.policy),
          plan_of(job, session.builder.has_driver() ? "nvcc" : "JIT")};
}

Verdict judge(const Session& session, const Trial& trial, const Policy& policy) {
  if (trial.outcome != Outcome::measured) {
    return {policy, {}, name_of(trial.outcome) + ": " + first_lines(trial.detail, 1)};
  }
  return {policy, trial.samples, objection(compare(trial.samples), session.search.max_regression)};
}

Journal::Answer contest(Session& session, Job job, const Variant& baseline, const Variant& challenger) {
  job.baseline = baseline.program;
  job.challenger = challenger.program;
  watch_wave_edges(job, session.device);
  return {measure_challenger(session, job), challenger.build.resources};
}

// Stock's wrong output in one form is the library's fault only if the GPU still gets the search's form right.
bool is_librarys_fault(Session& session, const Bid& bid, const StockFailure& failure) {
  const Workload& workload = bid.contender->task.workload;
  const Form first = workload.primitive->forms(session.provenance.library.series()).front();
  Job control = confirming_job(session, {bid.contender, first, bid.policy});
  control.cells.clear();
  control.challenger = bid.contender->stock.program;
  return failure.is_always_wrong() && session.bench.measure(control).outcome == Outcome::measured;
}

} // namespace

Verdict judge_against_stock(Session& session, const Bid& bid, const Lineup& challengers, const Lineup& stock) {
  Contender& contender = *bid.contender;
  const Workload& workload = contender.task.workload;
  const std::vector<SizeRange> classes = workload.primitive->program(bid.policy, RuntimeAxes::compiled_in, {}).classes;
  if (!classes.empty() && classes.back().from > last_crossover(largest_size(workload, session.device))) {
    return {bid.policy,
            {},
            fmt::format("the GPU has too little free memory for the size class from {} items", classes.back().from),
            true};
  }
  const Job job = confirming_job(session, bid);
  const auto attempt = [&] {
    const Variant challenger = challengers.variant_for(bid);
    // This throws if nvcc cannot build stock either.
    const Variant baseline = stock.variant_for(bid);
    if (!challenger.build.succeeded()) {
      return unbuilt(challenger.build);
    }
    check_stock(session, contender.journal, job, bid.form, baseline.program,
                contender.task.space.format(baseline.policy));
    return contest(session, job, baseline, challenger);
  };
  try {
    return judge(session, contender.journal.answer(question_against_stock(session, bid, job), attempt), bid.policy);
  } catch (const StockFailure& failure) {
    // A fault of CUB's in one form says nothing of the others.
    return {bid.policy, {}, failure.what(), !is_librarys_fault(session, bid, failure)};
  }
}

bool was_judged(Session& session, const Bid& bid) {
  return bid.contender->journal.knows(question_against_stock(session, bid, confirming_job(session, bid)));
}

bool wins_duel(Session& session, const Bid& bid, const Lineup& challengers, const Lineup& incumbents) {
  const Space& space = bid.contender->task.space;
  const Job job = confirming_job(session, bid);
  const Bid& row = *incumbents.entry_for(bid);
  const Journal::Question question{bid.form.name, Stage::duel, space.format(bid.policy),
                                   plan_of(job, space.format(row.policy))};
  Journal& journal = bid.contender->journal;
  if (!journal.knows(question) && !incumbents.variant_for(bid).build.succeeded()) {
    return true; // it has beaten stock, and the row's fault is not its own
  }
  const Trial trial = journal.answer(question, [&] {
    const Variant challenger = challengers.variant_for(bid);
    return challenger.build.succeeded() ? contest(session, job, incumbents.variant_for(bid), challenger)
                                        : unbuilt(challenger.build);
  });
  if (trial.outcome != Outcome::measured) {
    // A race may have passed the check against stock by luck.
    journal.overrule(question_against_stock(session, bid, job), trial);
  }
  return !judge(session, trial, bid.policy).objection && compare(trial.samples).low > duel_margin;
}

} // namespace primtune
