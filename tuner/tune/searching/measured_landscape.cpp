#include "tune/searching/measured_landscape.hpp"

#include "measure/gpu_access.hpp"
#include "model/panel.hpp"

namespace primtune {
namespace {

Estimate estimate_of(const Policy& policy, const Trial& trial) {
  return {policy, trial.outcome == Outcome::measured, trial.score, trial.slowdown};
}

} // namespace

MeasuredLandscape::MeasuredLandscape(Tuning& tuning, const Implementation& implementation, std::optional<Band> band)
    : tuning_(tuning), session_(tuning.session), implementation_(implementation), band_(std::move(band)),
      call_(tuning.searched), stock_tile_(tuning.stock.program.tile),
      screening_(session_.job_for(call_, Effort::screen)), racing_(session_.job_for(call_, Effort::race)) {
  if (band_) {
    screening_.cells = band_->screened;
  }
  tuning.check_stock(screening_, call_.form, tuning.stock.program);
}

double MeasuredLandscape::prior(const Policy& policy) const {
  if (implementation_.prune(call_.workload, policy, stock_tile_, session_.builder.series())) {
    return 0;
  }
  return band_ && band_->is_small ? implementation_.prior_when_small(call_.workload, policy)
                                  : implementation_.prior(call_.workload, policy);
}

Policy MeasuredLandscape::built_as(const Policy& policy) const {
  return implementation_.built_as(policy, RuntimeAxes::left_open);
}

void MeasuredLandscape::prepare_sweep(const std::vector<Policy>& policies) {
  preparing_ = std::async(std::launch::async, [this, policies] {
    session_.builder.variants(panel_for(Stage::sweep), implementation_, policies, stock_tile_, RuntimeAxes::left_open,
                              [](std::size_t /*index*/, const Variant& /*variant*/) {});
  });
}

std::vector<Estimate> MeasuredLandscape::measure(const std::vector<Policy>& policies, Stage stage) {
  std::vector<Policy> unknown;
  for (const Policy& policy : policies) {
    if (const TrialLog::Question asked = question({&implementation_, policy}, stage); tuning_.trials.knows(asked)) {
      report(tuning_.trials.recall(asked));
    } else {
      unknown.push_back(policy);
    }
  }
  if (stage == Stage::sweep && preparing_.valid()) {
    preparing_.get();
  }
  const auto take = [&](const Variant& variant) {
    report(tuning_.trials.answer(question(variant.candidate, stage), [&] { return attempt(variant, stage); }));
  };
  std::vector<Variant> entrants(unknown.size());
  session_.builder.variants(panel_for(stage), implementation_, unknown, stock_tile_,
                            stage == Stage::sweep ? RuntimeAxes::left_open : RuntimeAxes::compiled_in,
                            [&](std::size_t i, const Variant& variant) {
                              stage == Stage::race ? void(entrants[i] = variant) : take(variant);
                            });
  if (stage == Stage::race) {
    const WaitingLine::Admission admission(session_.racing, racing_.turn);
    std::ranges::for_each(entrants, take);
  }
  std::vector<Estimate> estimates;
  estimates.reserve(policies.size());
  for (const Policy& policy : policies) {
    estimates.push_back(estimate(policy, stage));
  }
  return estimates;
}

Trial MeasuredLandscape::raced(const Candidate& candidate) {
  return tuning_.trials.answer(question(candidate, Stage::race), [&] {
    const Variant variant = session_.builder.variant(call_, candidate, stock_tile_);
    const WaitingLine::Admission admission(session_.racing, racing_.turn);
    return attempt(variant, Stage::race);
  });
}

std::vector<Call> MeasuredLandscape::panel_for(Stage stage) const {
  return panel_of(call_, stage == Stage::race ? Effort::race : Effort::screen);
}

Estimate MeasuredLandscape::estimate(const Policy& policy, Stage stage) {
  const Candidate candidate{&implementation_, policy};
  Trial found = tuning_.trials.recall(question(candidate, stage));
  if (stage != Stage::race || found.samples.empty()) {
    return estimate_of(policy, found);
  }
  const std::vector<Cell> raced = mapped(found.samples, &CellSamples::cell);
  std::erase_if(found.samples, [&](const CellSamples& each) {
    return band_ && (each.cell.items < band_->first || each.cell.items > band_->last) &&
           (band_->is_small || !tops_its_shape(each.cell, raced));
  });
  const Comparison counted =
      compare(tuning_.samples_for(tuning_.with_best_crossover(Row::of(candidate), found.samples), found.samples));
  return {policy, true, counted.score, counted.slowdown()};
}

TrialLog::Question MeasuredLandscape::question(const Candidate& candidate, Stage stage) const {
  return {call_.form.name, stage, format_row(call_.workload, Row::of(candidate)),
          plan_of(stage == Stage::race ? racing_ : screening_, jit_build)};
}

TrialLog::Answer MeasuredLandscape::attempt(const Variant& variant, Stage stage) const {
  if (!variant.build.succeeded()) {
    return unbuilt(variant.build);
  }
  Job job = stage == Stage::race ? racing_ : screening_;
  job.baseline = tuning_.stock.program;
  job.challenger = variant.program;
  if (stage == Stage::race) {
    watch_wave_edges(job, session_.device);
  }
  // A kernel for some sizes is bound to be slow at others.
  const int doublings = stage == Stage::race && !band_ ? 2 : 0;
  const auto as_judged = [&](const Samples& samples) {
    return tuning_.samples_that_may_count(Row::of(variant.candidate), samples);
  };
  return {measure_challenger(session_, job, {doublings, as_judged}), variant.build.resources};
}

void MeasuredLandscape::report(const Trial& trial) const {
  const bool may_win = is_promising(estimate_of({}, trial), session_.search.max_regression);
  const bool is_quick = trial.stage == Stage::sweep && session_.search.kind == SearchKind::adaptive;
  session_.progress.count_variant(trial.workload, may_win ? trial.score : 0, is_quick);
}

} // namespace primtune
