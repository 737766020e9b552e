#include "pipeline/confirmation.hpp"

#include "base/error.hpp"
#include "codegen/headers.hpp"
#include "pipeline/close_calls.hpp"
#include "pipeline/gpu_access.hpp"
#include "pipeline/measured_landscape.hpp"
#include "primitives/registry.hpp"

namespace primtune {
namespace {

std::vector<ConsumerCall> calls_for(const Workload& workload, const FormPolicies& policies) {
  std::vector<ConsumerCall> calls;
  for (const auto& [form, policy] : policies) {
    calls.push_back({workload, parse_form(workload, form)});
  }
  return calls;
}

} // namespace

Confirmation::Confirmation(Session& session, Journal& journal, const Task& task, Policy stock)
    : session_(session), journal_(journal), workload_(task.workload), space_(task.space), stock_(std::move(stock)) {
  for (const Form& form : workload_.primitive->forms(session.provenance.library.series())) {
    stock_forms_[form.name] = stock_;
  }
}

void Confirmation::build_stock() { stock_library(); }

Build Confirmation::stock_library() {
  Build build = session_.builder.consumer(calls_for(workload_, stock_forms_), {});
  if (!build.succeeded()) {
    throw missing("nvcc cannot build a plain CUB program for {}:\n{}", workload_.name, first_lines(build.log, 12));
  }
  return build;
}

Build Confirmation::library(const FormPolicies& policies) {
  const Provenance& provenance = session_.provenance;
  Choices choices;
  for (const auto& [form, policy] : policies) {
    const Slot slot{provenance.arch, canonical_name(workload_.name), form, provenance.library.series()};
    choices[slot] =
        make_choice(slot, space_.format(policy), "a finalist of " + workload_.name + ": " + space_.format(policy));
  }
  Build build = session_.builder.consumer(calls_for(workload_, policies), {.headers = render_headers(choices)});
  const std::string binary = build.succeeded() ? read_file(build.path) : "";
  for (const auto& [form, policy] : policies) {
    if (build.succeeded() &&
        binary.find(workload_.primitive->row_signature(provenance.arch, policy)) == std::string::npos) {
      throw failure("the adapters did not select a row for {} with CCCL {}", workload_.name, provenance.library.name());
    }
  }
  return build;
}

Program Confirmation::program(const Build& library, const FormPolicies& policies, const std::string& form) const {
  const auto entry = policies.find(form);
  return library_program(library, static_cast<std::size_t>(std::distance(policies.begin(), entry)), workload_,
                         entry->second);
}

Job Confirmation::job(const std::string& form) const {
  return make_job(session_.builder, workload_, parse_form(workload_, form), Effort::confirm,
                  largest_size(workload_, session_.device));
}

Verdict Confirmation::judge(const Trial& trial, const Policy& policy) const {
  if (trial.outcome != Outcome::measured) {
    return {policy, {}, name_of(trial.outcome) + ": " + first_lines(trial.detail, 1)};
  }
  return {policy, trial.samples, objection(compare(trial.samples), session_.search.max_regression)};
}

std::map<std::string, Verdict> Confirmation::against_stock(const FormPolicies& policies) {
  std::map<std::string, Verdict> verdicts;
  for (const auto& [form, policy] : policies) {
    try {
      verdicts.emplace(form, judge(trial_against_stock(policies, form), policy));
    } catch (const StockFailure& failure) {
      // A fault of CUB's in one form says nothing of the others.
      verdicts.emplace(form, Verdict{policy, {}, failure.what()});
    }
  }
  return verdicts;
}

Trial Confirmation::trial_against_stock(const FormPolicies& policies, const std::string& form) {
  const Policy& policy = policies.at(form);
  Job contest = job(form);
  return journal_.answer({form, Stage::confirm, space_.format(policy), plan_of(contest, "nvcc")}, [&] {
    // A winner from another version of the library was never held against this version's stock.
    const auto reason = workload_.primitive->prune(workload_, policy, stock_);
    const Build build = reason ? Build{.outcome = Outcome::pruned, .log = *reason} : library(policies);
    if (!build.succeeded()) {
      return unbuilt(build);
    }
    contest.baseline = program(stock_library(), stock_forms_, form);
    contest.baseline.policy.clear();
    check_stock(session_, journal_, contest, parse_form(workload_, form), contest.baseline, space_.format(stock_));
    contest.challenger = program(build, policies, form);
    return Journal::Answer{measure_until_clear(session_.bench, contest, session_.search.max_regression, 4),
                           build.resources};
  });
}

bool Confirmation::wins_duel(const std::string& form, const FormPolicies& challengers, const FormPolicies& incumbents) {
  Job contest = job(form);
  const Policy& policy = challengers.at(form);
  const std::string plan = plan_of(contest, space_.format(incumbents.at(form)));
  const Trial trial = journal_.answer({form, Stage::duel, space_.format(policy), plan}, [&] {
    const Build challenger = library(challengers);
    const Build incumbent = library(incumbents);
    if (!challenger.succeeded() || !incumbent.succeeded()) {
      return unbuilt(challenger.succeeded() ? incumbent : challenger);
    }
    contest.baseline = program(incumbent, incumbents, form);
    contest.challenger = program(challenger, challengers, form);
    return Journal::Answer{measure_until_clear(session_.bench, contest, session_.search.max_regression, 4),
                           challenger.resources};
  });
  // Without a margin a tie would win one duel in forty, and a retune of the whole suite would always change some row.
  constexpr double margin = 1.005;
  return !judge(trial, policy).objection && compare(trial.samples).low > margin;
}

} // namespace primtune
