#include "tune/session.hpp"

#include "compile/device_code.hpp"
#include "measure/gpu_access.hpp"

namespace primtune {

// A search's timings release builds, and a confirmation's mostly do not. So it yields to the searches of the next few
// cohorts, and then keeps the GPU busy while their finalists are built. With a budget it may not wait that long.
Job Session::job_for(const Call& call, Effort effort) const {
  constexpr std::size_t cohorts_let_ahead = 5;
  Job job = make_job(builder, call, effort, device);
  job.turn = search.budget ? 0 : builder.turn_of(call.workload) + (effort == Effort::confirm ? cohorts_let_ahead : 0);
  return job;
}

Provenance Session::provenance_of(const Workload& workload) const {
  Provenance own = provenance;
  own.kernel_hash = kernel_hash(workload);
  return own;
}

std::vector<Call> Session::confirmable_calls(const Workload& workload) const {
  std::vector<Call> calls;
  for (const Form& form : workload.forms(builder.series())) {
    if (calls.empty() || builder.has_driver()) {
      calls.push_back({workload, form});
    }
  }
  // The forms of a program that was built with another version of the library may be none of these.
  std::vector<Call> wanted = calls;
  std::erase_if(wanted,
                [&](const Call& call) { return std::ranges::count(workload.custom->forms, call.form.name) == 0; });
  return wanted.empty() ? calls : wanted;
}

const Decision* Session::plain_row(const Call& call) const {
  const RowKey key = key_of(call.plain());
  const Decision* newest = nullptr;
  for (const Sourced<Decision>& decision : earlier_decisions) {
    if (decision.provenance.card == provenance.card && !decision.record.is_cross_check() &&
        RowKey::of(decision) == key) {
      newest = &decision.record;
    }
  }
  return newest != nullptr && newest->is_row ? newest : nullptr;
}

double Session::score_to_beat(const Call& call) const {
  const Decision* row = call.workload.opt_in == nullptr ? nullptr : plain_row(call);
  return row != nullptr && row->definition == definition_of(*call.workload.custom) ? compare(row->comparison).score : 0;
}

Decisions decisions_for(const Provenance& here, Decisions decisions) {
  std::erase_if(decisions, [&](const Sourced<Decision>& decision) {
    return decision.provenance.arch != here.arch || decision.provenance.family() != here.family();
  });
  return decisions;
}

} // namespace primtune
