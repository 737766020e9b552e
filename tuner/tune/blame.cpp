#include "measure/gpu_access.hpp"
#include "tune/tuning.hpp"

namespace primtune {
namespace {

bool is_crash_or_hang(const Measurement& measurement) {
  return measurement.outcome == Outcome::crash || measurement.outcome == Outcome::timeout;
}

// Runs the job with the baseline on both sides. It had passed its check before, so a fault now is the machine's.
void require_sound_baseline(Bench& bench, Job job, Outcome suspected) {
  job.challenger = job.baseline;
  if (suspected == Outcome::wrong_output) {
    job.cells.clear();
  }
  Measurement control = bench.measure(job);
  if (control.outcome != Outcome::measured) {
    control = bench.measure(job);
  }
  if (control.outcome != Outcome::measured) {
    throw missing("{} of {} passed its check, and now fails by itself: {}: {}. Nothing is held against any variant; "
                  "check the GPU{}, and run the same command again.",
                  job.baseline.policy.empty() ? "stock" : "the row", job.workload, name_of(control.outcome),
                  control.detail, control.outcome == Outcome::timeout ? " or raise --time-limit" : "");
  }
}

} // namespace

Measurement measure_challenger(Session& session, const Job& job, const CloseCalls& close_calls) {
  const auto measure = [&] {
    return measure_until_clear(session.bench, job, session.search.max_regression, close_calls);
  };
  Measurement measurement = measure();
  if (!is_crash_or_hang(measurement) && measurement.outcome != Outcome::wrong_output) {
    return measurement;
  }
  // It comes between the fault and its repeat, so that one bad spell of the machine cannot cause both.
  require_sound_baseline(session.bench, job, measurement.outcome);
  // A race in the variant may well let it through again, so wrong output gets no second chance.
  if (measurement.outcome == Outcome::wrong_output) {
    return measurement;
  }
  constexpr int clean_runs = 3;
  const std::string fault = fmt::format("{} ({})", name_of(measurement.outcome), measurement.detail);
  for (int run = 0; run < clean_runs; ++run) {
    if (measurement = measure(); measurement.outcome != Outcome::measured) {
      return measurement;
    }
  }
  session.progress.note(fmt::format("warning: {}: a {} did not come back in {} more runs, and is not held against {}",
                                    job.workload, fault, clean_runs, job.challenger.policy));
  return measurement;
}

} // namespace primtune
