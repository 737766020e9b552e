#include "pipeline/workload_tuner.hpp"

#include "base/hash.hpp"
#include "base/parallel.hpp"
#include "codegen/panel.hpp"
#include "pipeline/class_search.hpp"
#include "pipeline/gpu_access.hpp"
#include "primitives/registry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace primtune {
namespace {

constexpr std::string_view confirming_only = "confirm";

std::string search_digest(const Session& session, const Task& task) {
  const SearchSettings& search = session.search;
  if (search.kind == SearchKind::none) {
    return std::string(confirming_only);
  }
  Hash hash;
  hash.add(fmt::format("{} {} {}", search.seed, search.max_regression, largest_size(task.workload, session.device)));
  hash.add(search.budget ? "budget" : "");
  for (const Axis& axis : task.space.axes) {
    hash.add(fmt::format("{}", fmt::join(axis.values, ",")));
  }
  return (search.kind == SearchKind::grid ? "grid-" : "adaptive-") + hash.hex().substr(0, 8);
}

bool is_from_search(const Decision& decision, const std::string& digest) {
  return decision.search == digest || decision.search == digest + std::string(adopted_suffix);
}

bool is_own_decision(const Session& session, const Task& task, const Sourced<Decision>& decision) {
  return decision.provenance.card == session.provenance.card && !is_rival(decision.record) &&
         canonical_name(decision.record.workload) == canonical_name(task.workload.name);
}

// This card's newest policy for each form: the row, or the challenger that came nearest to being one.
std::vector<Policy> stale_winners(const Session& session, const Task& task) {
  std::map<std::string, Policy> by_form;
  for (const Sourced<Decision>& decision : session.earlier_decisions) {
    if (is_own_decision(session, task, decision) && !decision.record.policy.empty()) {
      by_form[decision.record.form] = task.space.parse(decision.record.policy);
    }
  }
  std::set<Policy> policies;
  std::ranges::for_each(by_form, [&](const auto& entry) { policies.insert(entry.second); });
  return {policies.begin(), policies.end()};
}

// The workload's own rows, however stale, and the newest row of any related workload.
std::vector<Policy> earlier_winners(const Session& session, const Task& task) {
  std::set<Policy> own;
  std::map<std::string, Policy> related;
  for (const auto& [provenance, decision] : session.earlier_decisions) {
    const Workload other = workload_of(provenance, decision);
    if (decision.is_row && are_related(other, task.workload)) {
      const Policy policy = other.primitive->space(other).parse(decision.policy);
      if (canonical_name(other.name) == canonical_name(task.workload.name)) {
        own.insert(policy);
      } else {
        related[other.name] = policy;
      }
    }
  }
  std::ranges::for_each(related, [&](const auto& entry) { own.insert(entry.second); });
  return {own.begin(), own.end()};
}

bool is_under_the_bar(const Session& session, const Task& task, const Form& form, const Decision& decision) {
  return task.workload.is_native() && decision.is_row &&
         compare(decision.comparison).score <= bar_for(session, task.workload, form);
}

// Whether this card has made this very search with another compiler, library, kernel source or protocol.
bool is_retune(const Session& session, const Task& task) {
  if (session.search.kind != SearchKind::adaptive || session.search.budget) {
    return false;
  }
  const std::string digest = search_digest(session, task);
  return std::ranges::any_of(session.earlier_decisions, [&](const Sourced<Decision>& decision) {
    return is_from_search(decision.record, digest) && is_own_decision(session, task, decision) &&
           decision.record.definition == definition_of(*task.workload.custom) &&
           !decision.provenance.is_current_for(session.provenance_of(task.workload));
  });
}

} // namespace

Variant stock_and_fixture(Builder& builder, const Workload& workload) {
  Variant stock;
  side_by_side([&] { stock = builder.stock(workload); }, [&] { builder.fixture(workload); });
  return stock;
}

WorkloadTuner::WorkloadTuner(Session& session, const Task& task, Depth depth)
    : session_(session), contender_{task, stock_and_fixture(session.builder, task.workload), {session, task.workload}},
      standings_(session, contender_) {
  if (session.search.kind != SearchKind::none) {
    problem_ = {task.space,
                stock_policy(),
                depth == Depth::retune ? stale_winners(session, task) : earlier_winners(session, task),
                Hash().add(task.workload.name).add(std::to_string(session.search.seed)).number(),
                session.search.max_regression,
                session.search.budget.has_value(),
                depth,
                has_segments(task.workload.primitive->layout(task.workload).cells)};
    if (task.workload.is_native()) {
      search_ = std::make_unique<ClassSearch>(session, contender_, problem_);
    } else {
      landscape_ = std::make_unique<MeasuredLandscape>(session, contender_.journal, task, contender_.stock);
      search_ = make_search(session.search.kind, problem_, *landscape_);
    }
  }
}

void WorkloadTuner::choose_finalists() {
  const double max_regression = session_.search.max_regression;
  std::vector<Estimate> raced = search_->race();
  std::erase_if(raced, [&](const Estimate& estimate) { return estimate.policy == stock_policy(); });
  if (workload().is_native()) {
    standings_.explain({{}, {}, "in screening, no kernel gains enough"});
  } else if (!raced.empty()) {
    const Samples samples = landscape_->trial(raced.front().policy, Stage::race).samples;
    const auto why = samples.empty() ? std::nullopt : objection(compare(samples), max_regression);
    standings_.explain(
        {raced.front().policy, samples, "in screening, " + why.value_or(fmt::format("{:.3f}x", raced.front().score))});
  }
  finalists_.clear();
  for (const Estimate& estimate : raced) {
    // When nvcc gives a shape other registers than the JIT did, its policies tend to fail alike.
    const auto alike = std::ranges::count_if(finalists_, [&](const Estimate& finalist) {
      return problem_.space.agree_on(Axis::Role::shape, finalist.policy, estimate.policy);
    });
    if (finalists_.size() < max_finalists && alike < 2 && is_promising(estimate, max_regression)) {
      finalists_.push_back(estimate);
    }
  }
}

std::vector<Decision> WorkloadTuner::decisions(bool after_search) {
  return standings_.decisions(after_search ? search_digest(session_, contender_.task) : std::string(confirming_only),
                              after_search || session_.search.kind == SearchKind::none);
}

bool is_already_tuned(const Session& session, const Task& task) {
  if (session.search.budget && session.search.kind != SearchKind::none) {
    return false;
  }
  const std::string digest = search_digest(session, task);
  return std::ranges::all_of(confirmable_forms(session, task.workload), [&](const Form& form) {
    bool was_decided = false;
    bool still_stands = false; // and was not replaced under another compiler or definition since
    for (const Sourced<Decision>& decision : session.earlier_decisions) {
      if (decision.record.form == form.name &&
          decision.provenance.library.series() == session.provenance.library.series() &&
          is_own_decision(session, task, decision)) {
        still_stands = decision.provenance.is_current_for(session.provenance_of(task.workload)) &&
                       decision.record.definition == definition_of(*task.workload.custom) &&
                       !is_under_the_bar(session, task, form, decision.record);
        was_decided |= still_stands && decision.record.workload == task.workload.name &&
                       (is_from_search(decision.record, digest) || session.search.kind == SearchKind::none);
      }
    }
    return was_decided && still_stands;
  });
}

Depth depth_of(const Session& session, const Task& task, const Cohort& cohort) {
  if (is_retune(session, task)) {
    return Depth::retune;
  }
  const bool has_help = std::ranges::any_of(
      cohort, [&](const Task* other) { return other != &task && are_related(other->workload, task.workload); });
  return has_help ? Depth::shared : Depth::alone;
}

} // namespace primtune
