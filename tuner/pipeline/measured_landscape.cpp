#include "pipeline/measured_landscape.hpp"

#include "pipeline/blame.hpp"
#include "pipeline/gpu_access.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace primtune {
namespace {

Estimate estimate_of(const Policy& policy, const Trial& trial) {
  return {policy, trial.outcome == Outcome::measured, trial.score, trial.slowdown};
}

} // namespace

MeasuredLandscape::MeasuredLandscape(Session& session, Journal& journal, const Task& task, const Variant& stock,
                                     std::optional<Band> band)
    : session_(session), journal_(journal), task_(task), stock_(stock), band_(std::move(band)),
      form_(task.workload.primitive->forms(session.provenance.library.series()).front()),
      screening_(
          make_job(session.builder, task.workload, form_, Effort::screen, largest_size(task.workload, session.device))),
      racing_(
          make_job(session.builder, task.workload, form_, Effort::race, largest_size(task.workload, session.device))) {
  if (band_) {
    screening_.cells = band_->screened;
  }
  check_stock(session, journal, screening_, form_, stock.program, task.space.format(stock.policy));
}

double MeasuredLandscape::prior(const Policy& policy) const {
  const Primitive& primitive = *task_.workload.primitive;
  if (primitive.prune(task_.workload, policy, stock_.policy, session_.builder.series())) {
    return 0;
  }
  return band_ && band_->is_small ? primitive.prior_when_small(task_.workload, policy)
                                  : primitive.prior(task_.workload, policy);
}

Policy MeasuredLandscape::built_as(const Policy& policy) const {
  return task_.workload.primitive->built_as(policy, RuntimeAxes::left_open);
}

void MeasuredLandscape::prepare_sweep(const std::vector<Policy>& policies) {
  preparing_ = std::async(std::launch::async, [this, policies] {
    session_.builder.variants(task_.workload, policies, stock_.policy, RuntimeAxes::left_open,
                              [](std::size_t /*index*/, const Variant& /*variant*/) {});
  });
}

std::vector<Estimate> MeasuredLandscape::measure(const std::vector<Policy>& policies, Stage stage) {
  std::vector<Policy> unknown;
  for (const Policy& policy : policies) {
    if (const Journal::Question asked = question(policy, stage); journal_.knows(asked)) {
      report(journal_.recall(asked));
    } else {
      unknown.push_back(policy);
    }
  }
  if (stage == Stage::sweep && preparing_.valid()) {
    preparing_.get();
  }
  const auto take = [&](const Variant& variant) {
    report(journal_.answer(question(variant.policy, stage), [&] { return attempt(variant, stage); }));
  };
  std::vector<Variant> entrants(unknown.size());
  session_.builder.variants(task_.workload, unknown, stock_.policy,
                            stage == Stage::sweep ? RuntimeAxes::left_open : RuntimeAxes::compiled_in,
                            [&](std::size_t i, const Variant& variant) {
                              stage == Stage::race ? void(entrants[i] = variant) : take(variant);
                            });
  if (stage == Stage::race) {
    const std::scoped_lock lock(session_.racing);
    std::ranges::for_each(entrants, take);
  }
  std::vector<Estimate> estimates;
  estimates.reserve(policies.size());
  for (const Policy& policy : policies) {
    estimates.push_back(estimate(policy, stage));
  }
  return estimates;
}

Trial MeasuredLandscape::trial(const Policy& policy, Stage stage) { return journal_.recall(question(policy, stage)); }

Trial MeasuredLandscape::race(const Policy& policy, const std::function<Variant()>& build) {
  return journal_.answer(question(policy, Stage::race), [&] {
    const Variant variant = build();
    const std::scoped_lock lock(session_.racing);
    return attempt(variant, Stage::race);
  });
}

Estimate MeasuredLandscape::estimate(const Policy& policy, Stage stage) {
  Trial found = trial(policy, stage);
  if (band_ && stage == Stage::race && found.outcome == Outcome::measured) {
    std::erase_if(found.samples, [&](const CellSamples& each) {
      return each.cell.items < band_->first || each.cell.items > band_->last;
    });
    const Comparison within = compare(found.samples);
    return {policy, true, within.score, within.slowdown()};
  }
  return estimate_of(policy, found);
}

Journal::Question MeasuredLandscape::question(const Policy& policy, Stage stage) const {
  return {form_.name, stage, task_.space.format(policy), plan_of(stage == Stage::race ? racing_ : screening_, "JIT")};
}

Journal::Answer MeasuredLandscape::attempt(const Variant& variant, Stage stage) const {
  if (!variant.build.succeeded()) {
    return unbuilt(variant.build);
  }
  Job job = stage == Stage::race ? racing_ : screening_;
  job.baseline = stock_.program;
  job.challenger = variant.program;
  if (stage == Stage::race) {
    watch_wave_edges(job, session_.device);
  }
  // A kernel for some sizes is bound to be slow at others.
  const int doublings = stage == Stage::race && !band_ ? 2 : 0;
  return {measure_challenger(session_, job, doublings), variant.build.resources};
}

void MeasuredLandscape::report(const Trial& trial) const {
  const bool may_win = is_promising(estimate_of({}, trial), session_.search.max_regression);
  const bool is_quick = trial.stage == Stage::sweep && session_.search.kind == SearchKind::adaptive;
  session_.progress.count_variant(task_.workload.name, may_win ? trial.score : 0, is_quick);
}

std::unique_ptr<Search> make_search(SearchKind kind, const SearchProblem& problem, Landscape& landscape) {
  return (kind == SearchKind::grid ? make_grid_search : make_adaptive_search)(problem, landscape);
}

void check_stock(Session& session, Journal& journal, Job job, const Form& form, const Program& stock,
                 const std::string& policy) {
  job.cells.clear();
  job.challenger = stock;
  journal.answer({form.name, Stage::stock, policy, plan_of(job, stock.launches.empty() ? "nvcc" : "JIT")}, [&] {
    const Measurement first = session.bench.measure(job);
    const Measurement measurement = first.outcome == Outcome::measured ? first : session.bench.measure(job);
    // Thrown and not recorded, so that the next run tries again.
    if (measurement.outcome != Outcome::measured) {
      throw StockFailure(fmt::format("the library's own policy fails the check in the form {}: {}: {}", form.name,
                                     name_of(measurement.outcome), measurement.detail),
                         first.outcome == Outcome::wrong_output && measurement.outcome == Outcome::wrong_output);
    }
    return Journal::Answer{measurement, {}};
  });
}

} // namespace primtune
