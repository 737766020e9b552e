#include "tune/trial_log.hpp"

#include "base/hash.hpp"

#include <cmath>

namespace primtune {
namespace {

// Far finer than any measurement, and short in an export.
double rounded(double value) { return std::round(value * 1e5) / 1e5; }

} // namespace

TrialLog::TrialLog(Session& session, const Workload& workload)
    : session_(session), workload_(workload.name()), provenance_(session.provenance_of(workload)) {
  for (auto& [provenance, trial] : session.store.trials(workload_)) {
    // Decisions and crossovers are drawn from raw samples, which a compact export leaves out.
    const bool is_judged = trial.stage == Stage::confirm || trial.stage == Stage::against_row ||
                           (trial.stage == Stage::race && workload.has_size_classes());
    const bool lacks_samples = is_judged && trial.outcome == Outcome::measured && trial.samples.empty();
    const Question question{trial.form, trial.stage, trial.policy, trial.plan};
    if (provenance.is_current_for(provenance_) && !lacks_samples) {
      known_.insert_or_assign(question, std::move(trial));
    } else if (provenance.is_alike_but_for_the_library(provenance_) && !trial.detail.empty() &&
               !trial.samples.empty()) {
      elsewhere_.insert_or_assign({question, trial.detail}, std::move(trial.samples));
    }
  }
}

bool TrialLog::knows(const Question& question) {
  const std::scoped_lock lock(mutex_);
  return known_.contains(question);
}

Trial TrialLog::recall(const Question& known) {
  const std::scoped_lock lock(mutex_);
  return known_.at(known);
}

Trial TrialLog::answer(const Question& question, const std::function<Answer()>& attempt) {
  if (const std::scoped_lock lock(mutex_); known_.contains(question)) {
    return known_.at(question);
  }
  auto [measurement, resources] = attempt();
  Trial trial{.workload = workload_,
              .form = question.form,
              .stage = question.stage,
              .policy = question.policy,
              .plan = question.plan,
              .outcome = measurement.outcome,
              .detail = measurement.detail,
              .resources = resources,
              .samples = std::move(measurement.samples),
              .time_ms = now_ms()};
  if (!trial.samples.empty()) {
    const Comparison comparison = compare(trial.samples);
    trial.score = rounded(comparison.score);
    trial.slowdown = rounded(comparison.slowdown());
  }
  session_.store.add(provenance_, trial);
  const std::scoped_lock lock(mutex_);
  known_.emplace(question, trial);
  return trial;
}

const Samples* TrialLog::samples_elsewhere(const Question& question, const std::string& detail) const {
  const auto found = elsewhere_.find({question, detail});
  return found == elsewhere_.end() ? nullptr : &found->second;
}

void TrialLog::overrule(const Question& known, const Trial& fault) {
  Trial trial = recall(known);
  if (trial.outcome != Outcome::measured) {
    return;
  }
  trial.outcome = fault.outcome;
  trial.detail = fault.detail;
  trial.samples.clear();
  trial.score = trial.slowdown = 0;
  trial.time_ms = std::max(now_ms(), trial.time_ms + 1);
  session_.store.add(provenance_, trial);
  const std::scoped_lock lock(mutex_);
  known_.insert_or_assign(known, std::move(trial));
}

std::string plan_of(const Job& job, std::string_view baseline) {
  Hash hash;
  hash.add(baseline).add(std::to_string(job.check_items));
  if (!job.custom_digest.empty()) {
    hash.add(job.custom_digest);
  }
  for (const Cell& cell : job.cells) {
    hash.add(fmt::format("{} {} {}", cell.name(), cell.weight, cell.rounds));
  }
  return hash.hex().substr(0, 8);
}

TrialLog::Answer unbuilt(const Build& build) {
  // Only ASCII, so that the text is the same after an export and an import.
  Strings lines = split(first_lines(build.log, 6), '\n');
  for (std::string& line : lines) {
    line = printable(line.substr(0, 300));
  }
  return {{build.outcome, join(lines, "\n"), {}}, {}};
}

std::int64_t now_ms() {
  return std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::system_clock::now().time_since_epoch())
      .count();
}

} // namespace primtune
