#include "pipeline/measured_landscape.hpp"

#include "base/parallel.hpp"
#include "pipeline/gpu_access.hpp"

#include <fmt/format.h>

namespace primtune {

MeasuredLandscape::MeasuredLandscape(Session& session, Journal& journal, const Task& task, const Variant& stock)
    : session_(session), journal_(journal), task_(task), stock_(stock),
      form_(task.workload.primitive->forms(session.provenance.library.series()).front()),
      screening_(
          make_job(session.builder, task.workload, form_, Effort::screen, largest_size(task.workload, session.device))),
      racing_(
          make_job(session.builder, task.workload, form_, Effort::race, largest_size(task.workload, session.device))) {
  check_stock(session, journal, screening_, form_, stock.program, task.space.format(stock.policy));
}

double MeasuredLandscape::prior(const Policy& policy) const {
  const Primitive& primitive = *task_.workload.primitive;
  return primitive.prune(task_.workload, policy, stock_.policy) ? 0 : primitive.prior(task_.workload, policy);
}

std::vector<Estimate> MeasuredLandscape::measure(const std::vector<Policy>& policies, Stage stage) {
  std::vector<Estimate> estimates(policies.size());
  // Each thread compiles and then waits for the GPU, so twice as many as there are compilers keep both busy.
  parallel_for(policies.size(), 2 * static_cast<std::size_t>(session_.builder.jobs()), [&](std::size_t i) {
    const Trial result = trial(policies[i], stage);
    estimates[i] = {policies[i], result.outcome == Outcome::measured, result.score, result.slowdown};
    session_.progress.count_variant(task_.workload.name,
                                    is_promising(estimates[i], session_.search.max_regression) ? result.score : 0);
  });
  return estimates;
}

Trial MeasuredLandscape::trial(const Policy& policy, Stage stage) {
  Job job = stage == Stage::race ? racing_ : screening_;
  return journal_.answer({form_.name, stage, task_.space.format(policy), plan_of(job, "JIT")}, [&] {
    const Variant variant =
        session_.builder.variant(task_.workload, policy, stock_.policy,
                                 stage == Stage::sweep ? RuntimeAxes::left_open : RuntimeAxes::compiled_in);
    if (!variant.build.succeeded()) {
      return unbuilt(variant.build);
    }
    job.baseline = stock_.program;
    job.challenger = variant.program;
    return Journal::Answer{session_.bench.measure(job), variant.build.resources};
  });
}

void check_stock(Session& session, Journal& journal, Job job, const Form& form, const Program& stock,
                 const std::string& policy) {
  job.cells.clear();
  job.challenger = stock;
  journal.answer({form.name, Stage::stock, policy, plan_of(job, stock.launches.empty() ? "nvcc" : "JIT")}, [&] {
    const Measurement measurement = session.bench.measure(job);
    // Thrown and not recorded, so that the next run tries again.
    if (measurement.outcome != Outcome::measured) {
      throw StockFailure(fmt::format("CUB's own policy fails the check in the form {}: {}: {}", form.name,
                                     name_of(measurement.outcome), measurement.detail));
    }
    return Journal::Answer{measurement, {}};
  });
}

} // namespace primtune
