#include "pipeline/workload_tuner.hpp"

#include "base/hash.hpp"
#include "base/parallel.hpp"
#include "pipeline/confirmation.hpp"
#include "pipeline/gpu_access.hpp"
#include "pipeline/measured_landscape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace primtune {
namespace {

// Each costs an nvcc build, and is one more chance for noise to pass.
constexpr std::size_t max_finalists = 3;
constexpr std::string_view confirming_only = "confirm";

std::string search_digest(const Session& session, const Task& task) {
  const SearchSettings& search = session.search;
  if (search.kind == SearchKind::none) {
    return std::string(confirming_only);
  }
  Hash hash;
  hash.add(fmt::format("{} {} {}", search.seed, search.max_regression, largest_size(task.workload, session.device)));
  for (const Axis& axis : task.space.axes) {
    hash.add(fmt::format("{}", fmt::join(axis.values, ",")));
  }
  return (search.kind == SearchKind::grid ? "grid-" : "adaptive-") + hash.hex().substr(0, 8);
}

class WorkloadTuner {
public:
  WorkloadTuner(Session& session, const Task& task)
      : session_(session), task_(task), forms_(task.workload.primitive->forms(session.provenance.library.series())),
        stock_(session.builder.stock(task.workload)), journal_(session, task.workload.name),
        confirmation_(session, journal_, task, stock_.policy) {
    std::ranges::copy_if(session.earlier_decisions, std::back_inserter(earlier_), [&](const auto& decision) {
      return canonical_name(decision.record.workload) == canonical_name(task.workload.name);
    });
  }

  std::vector<Decision> run() {
    const bool confirmed_any = confirm_incumbents();
    if (session_.search.kind == SearchKind::none) {
      return decide(std::string(confirming_only));
    }
    if (confirmed_any) {
      // These rows hold now, even if the search is cut short.
      decide(std::string(confirming_only));
    }
    std::vector<Estimate> raced;
    in_parallel([&] { raced = search(); });
    challenge(raced);
    return decide(search_digest(session_, task_));
  }

private:
  // nvcc takes as long as a dozen JIT builds, so the stock consumer is built while `work` runs.
  void in_parallel(const std::function<void()>& work) {
    parallel_for(2, 2, [&](std::size_t i) { i == 0 ? work() : confirmation_.build_stock(); });
  }

  // The newest decision for this version of the library, or else the newest row for any other.
  [[nodiscard]] const Sourced<Decision>* standing_decision(const std::string& form) const {
    const Sourced<Decision>* here = nullptr;
    const Sourced<Decision>* elsewhere = nullptr;
    for (const Sourced<Decision>& decision : earlier_) {
      if (decision.record.form == form &&
          decision.provenance.library.series() == session_.provenance.library.series()) {
        here = &decision;
      } else if (decision.record.form == form && decision.record.is_row) {
        elsewhere = &decision;
      }
    }
    return here != nullptr ? here : elsewhere;
  }

  bool confirm_incumbents() {
    FormPolicies unconfirmed;
    for (const Form& form : forms_) {
      // A form that is new in this version starts from the first form's row.
      const Sourced<Decision>* own = standing_decision(form.name);
      const Sourced<Decision>* decision = own != nullptr ? own : standing_decision(forms_.front().name);
      if (decision == nullptr || !decision->record.is_row) {
        continue;
      }
      const Policy policy = task_.space.parse(decision->record.policy);
      const Samples& samples = decision->record.comparison;
      if (decision == own && decision->record.workload == task_.workload.name &&
          decision->provenance.is_current_for(session_.provenance)) {
        verdicts_[form.name] = {policy, samples, objection(compare(samples), session_.search.max_regression)};
      } else {
        unconfirmed[form.name] = policy;
      }
    }
    if (!unconfirmed.empty()) {
      session_.progress.show_activity(task_.workload.name, "confirming its rows");
      in_parallel([&] { verdicts_.merge(confirmation_.against_stock(unconfirmed)); });
    }
    return !unconfirmed.empty();
  }

  std::vector<Estimate> search() {
    std::set<Policy> hints;
    for (const Sourced<Decision>& decision : earlier_) {
      if (decision.record.is_row) {
        hints.insert(task_.space.parse(decision.record.policy));
      }
    }
    const SearchProblem problem{task_.space,
                                stock_.policy,
                                {hints.begin(), hints.end()},
                                Hash().add(task_.workload.name).add(std::to_string(session_.search.seed)).number(),
                                session_.search.max_regression};
    MeasuredLandscape landscape(session_, journal_, task_, stock_);
    std::vector<Estimate> raced = session_.search.kind == SearchKind::grid ? grid_search(problem, landscape)
                                                                           : adaptive_search(problem, landscape);
    std::erase_if(raced, [&](const Estimate& estimate) { return estimate.policy == stock_.policy; });
    if (!raced.empty()) {
      const Samples samples = landscape.trial(raced.front().policy, Stage::race).samples;
      const auto why = samples.empty() ? std::nullopt : objection(compare(samples), session_.search.max_regression);
      best_raced_ = {raced.front().policy, samples,
                     "in screening, " + why.value_or(fmt::format("{:.3f}x", raced.front().score))};
    }
    return raced;
  }

  [[nodiscard]] bool has_row(const std::string& form) const {
    return verdicts_.contains(form) && !verdicts_.at(form).objection;
  }

  // Each form takes the first finalist that beats stock, unless it already has a row and the finalist cannot beat that.
  void challenge(std::vector<Estimate> raced) {
    std::erase_if(raced,
                  [&](const Estimate& estimate) { return !is_promising(estimate, session_.search.max_regression); });
    raced.resize(std::min(raced.size(), max_finalists));
    FormPolicies incumbents;
    std::set<std::string> open;
    for (const Form& form : forms_) {
      open.insert(form.name);
      if (has_row(form.name)) {
        incumbents[form.name] = verdicts_.at(form.name).policy;
      }
    }
    for (const Estimate& finalist : raced) {
      std::erase_if(
          open, [&](const auto& form) { return incumbents.contains(form) && incumbents.at(form) == finalist.policy; });
      FormPolicies challengers;
      for (const std::string& form : open) {
        challengers[form] = finalist.policy;
      }
      session_.progress.show_activity(task_.workload.name, "confirming");
      for (auto& [form, verdict] : confirmation_.against_stock(challengers)) {
        if (verdict.objection) {
          verdicts_.try_emplace(form, std::move(verdict));
          continue;
        }
        open.erase(form);
        if (!incumbents.contains(form) || confirmation_.wins_duel(form, challengers, incumbents)) {
          verdicts_[form] = std::move(verdict);
        }
      }
    }
  }

  [[nodiscard]] Verdict verdict_for(const Form& form) const {
    if (verdicts_.contains(form.name)) {
      return verdicts_.at(form.name);
    }
    if (!best_raced_) {
      return {
          {}, {}, session_.search.kind == SearchKind::none ? "there is no row to confirm" : "no other policy worked"};
    }
    // Only the first form was raced, so the samples are not another's.
    return {best_raced_->policy, form.name == forms_.front().name ? best_raced_->samples : Samples{},
            best_raced_->objection};
  }

  std::vector<Decision> decide(const std::string& search) {
    // Newer than all before it, even if this machine's clock is behind another's.
    time_ms_ = std::max({now_ms(), time_ms_ + 1, earlier_.empty() ? 0 : earlier_.back().record.time_ms + 1});
    std::vector<Decision> decisions;
    for (const Form& form : forms_) {
      const Verdict verdict = verdict_for(form);
      decisions.push_back({.workload = task_.workload.name,
                           .form = form.name,
                           .search = search,
                           .is_row = !verdict.objection,
                           .policy = verdict.policy.empty() ? "" : task_.space.format(verdict.policy),
                           .stock_policy = task_.space.format(stock_.policy),
                           .reason = verdict.objection.value_or(""),
                           .comparison = verdict.samples,
                           .copy_rate = session_.device.copy_rate,
                           .time_ms = time_ms_});
    }
    session_.store.add({{session_.provenance, {}, decisions}});
    return decisions;
  }

  Session& session_;
  const Task& task_;
  std::vector<Form> forms_;
  Variant stock_;
  Journal journal_;
  Confirmation confirmation_;
  std::vector<Sourced<Decision>> earlier_;
  std::map<std::string, Verdict> verdicts_;
  std::optional<Verdict> best_raced_;
  std::int64_t time_ms_ = 0;
};

} // namespace

bool is_already_tuned(const Session& session, const Task& task) {
  const std::string digest = search_digest(session, task);
  return std::ranges::any_of(session.earlier_decisions, [&](const Sourced<Decision>& decision) {
    return decision.record.workload == task.workload.name && decision.provenance.is_current_for(session.provenance) &&
           (decision.record.search == digest || session.search.kind == SearchKind::none);
  });
}

std::vector<Decision> tune_workload(Session& session, const Task& task) { return WorkloadTuner(session, task).run(); }

} // namespace primtune
