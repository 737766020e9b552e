#include "pipeline/confirmation.hpp"

#include "pipeline/close_calls.hpp"
#include "pipeline/gpu_access.hpp"
#include "pipeline/measured_landscape.hpp"

namespace primtune {
namespace {

Job confirming_job(Session& session, const Bid& bid) {
  const Workload& workload = bid.contender->task.workload;
  return make_job(session.builder, workload, bid.form, Effort::confirm, largest_size(workload, session.device));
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
  return {measure_until_clear(session.bench, job, session.search.max_regression), challenger.build.resources};
}

} // namespace

Verdict judge_against_stock(Session& session, const Bid& bid, const Lineup& challengers, const Lineup& stock) {
  Contender& contender = *bid.contender;
  const Job job = confirming_job(session, bid);
  const std::string plan = plan_of(job, session.builder.has_driver() ? "nvcc" : "JIT");
  const auto attempt = [&] {
    const Variant challenger = challengers.variant_for(bid);
    if (!challenger.build.succeeded()) {
      return unbuilt(challenger.build);
    }
    const Variant baseline = stock.variant_for(bid);
    check_stock(session, contender.journal, job, bid.form, baseline.program,
                contender.task.space.format(baseline.policy));
    return contest(session, job, baseline, challenger);
  };
  try {
    return judge(session,
                 contender.journal.answer(
                     {bid.form.name, Stage::confirm, contender.task.space.format(bid.policy), plan}, attempt),
                 bid.policy);
  } catch (const StockFailure& failure) {
    // A fault of CUB's in one form says nothing of the others.
    return {bid.policy, {}, failure.what()};
  }
}

bool wins_duel(Session& session, const Bid& bid, const Lineup& challengers, const Lineup& incumbents) {
  const Space& space = bid.contender->task.space;
  const Job job = confirming_job(session, bid);
  const Bid& row = *incumbents.entry_for(bid);
  const Journal::Question question{bid.form.name, Stage::duel, space.format(bid.policy),
                                   plan_of(job, space.format(row.policy))};
  const Trial trial = bid.contender->journal.answer(question, [&] {
    const Variant challenger = challengers.variant_for(bid);
    const Variant incumbent = incumbents.variant_for(bid);
    if (!challenger.build.succeeded() || !incumbent.build.succeeded()) {
      return unbuilt(challenger.build.succeeded() ? incumbent.build : challenger.build);
    }
    return contest(session, job, incumbent, challenger);
  });
  // Without a margin a retune of the whole suite would often change some row for a gain that is not worth the churn.
  constexpr double margin = 1.005;
  return !judge(session, trial, bid.policy).objection && compare(trial.samples).low > margin;
}

} // namespace primtune
