#include "report/page/evidence.hpp"

#include "model/row.hpp"
#include "select/selection.hpp"

namespace primtune::page {
namespace {

// The records of a workload and its twin in one set-up.
struct Pile {
  std::map<std::string, Sourced<Decision>*> decisions; // by form
  std::vector<Sourced<Trial>> trials;
};

// The last part names the opt-in, if there is one.
using SetupKey = std::tuple<Arch, std::string, int, std::string>;

SetupKey key_of(const Provenance& provenance, const std::string& workload) {
  const OptIn* opt_in = recorded_workload(workload, provenance.family()).opt_in;
  return {provenance.arch, provenance.card, provenance.library.series(), opt_in == nullptr ? "" : ", " + opt_in->name};
}

auto identity_of(const Sourced<Trial>& sourced) {
  const Trial& trial = sourced.record;
  return std::tie(trial.time_ms, trial.workload, trial.form, trial.stage, trial.policy, trial.plan, sourced.provenance);
}

// Of a trial and its compact copy, the one with samples stays.
void sort_without_repeats(std::vector<Sourced<Trial>>& trials) {
  std::ranges::sort(trials, {}, [](const Sourced<Trial>& trial) {
    return std::pair(identity_of(trial), trial.record.samples.empty());
  });
  trials.erase(std::ranges::unique(trials, {}, identity_of).begin(), trials.end());
}

// It moves the decisions, whose samples are most of the memory in use.
std::vector<FormResult> form_results_of(const Pile& pile, const Selections& in_headers) {
  std::vector<FormResult> form_results;
  for (const auto& [form, decision] : pile.decisions) {
    Sourced<Decision>& sourced = *decision;
    const Samples& samples = sourced.record.comparison;
    const std::string& row = in_headers.at(RowKey::of(sourced)).row;
    const bool is_followed = row == (sourced.record.is_row ? sourced.record.policy : "");
    const auto comparison = samples.empty() ? std::nullopt : std::optional(compare(samples));
    form_results.push_back(
        {sourced.provenance, std::move(sourced.record), comparison, is_followed ? std::nullopt : std::optional(row)});
  }
  std::ranges::stable_sort(form_results, {}, [](const FormResult& result) {
    return parse_call(workload_of(result.provenance, result.decision), result.decision.form).form.index;
  });
  return form_results;
}

// Scores on other cells mean something else. Each stage keeps the plan that it had when its form was decided.
void keep_one_plan(Evidence& evidence) {
  const auto question = [](const Trial& trial) {
    return std::pair(trial.form, trial.stage == Stage::sweep ? Stage::screen : trial.stage);
  };
  // The plan of a trial against the row also names that row.
  const auto is_against_stock = [](const Trial& trial) {
    return has_score(trial) && trial.stage != Stage::against_row;
  };
  std::map<std::pair<std::string, Stage>, std::string> plans;
  for (const Trial& trial : evidence.trials) {
    const FormResult* result = evidence.result_on(trial.form);
    const bool came_before = result == nullptr || trial.time_ms <= result->decision.time_ms;
    if (is_against_stock(trial) && (came_before || !plans.contains(question(trial)))) {
      plans[question(trial)] = trial.plan;
    }
  }
  std::erase_if(evidence.trials,
                [&](const Trial& trial) { return is_against_stock(trial) && plans.at(question(trial)) != trial.plan; });
}

Evidence evidence_from(Pile& pile, const Selections& in_headers) {
  sort_without_repeats(pile.trials);
  Evidence evidence{.form_results = form_results_of(pile, in_headers)};
  const FormResult* first = evidence.form_results.empty() ? nullptr : &evidence.form_results.front();
  const Provenance usual = first != nullptr ? first->provenance : pile.trials.back().provenance;
  evidence.workload = recorded_workload(
      first != nullptr ? first->decision.workload : pile.trials.back().record.workload, usual.family());
  for (const FormResult& result : evidence.form_results) {
    evidence.sources.insert(result.provenance);
  }
  for (auto& [provenance, trial] : pile.trials) {
    const FormResult* result = evidence.result_on(trial.form);
    if (provenance.is_current_for(result != nullptr ? result->provenance : usual) &&
        trial.workload == (result != nullptr ? result->decision.workload : evidence.name())) {
      evidence.sources.insert(provenance);
      evidence.trials.push_back(std::move(trial));
    }
  }
  keep_one_plan(evidence);
  evidence.left_out = pile.trials.size() - evidence.trials.size();
  return evidence;
}

} // namespace

std::string Evidence::brief(const std::string& policy) const {
  try {
    return brief_row(workload, parse_row(workload, policy));
  } catch (const Error&) {
    return policy;
  }
}

const FormResult* Evidence::result_on(const std::string& form) const {
  const auto found =
      std::ranges::find_if(form_results, [&](const FormResult& result) { return result.decision.form == form; });
  return found == form_results.end() ? nullptr : &*found;
}

const FormResult* Evidence::lead() const {
  const auto row = std::ranges::find_if(form_results, [](const FormResult& result) { return result.decision.is_row; });
  if (row != form_results.end()) {
    return &*row;
  }
  return form_results.empty() ? nullptr : &form_results.front();
}

bool Evidence::was_searched() const { return std::ranges::any_of(trials, is_search, &Trial::stage); }

std::vector<Setup> sort_into_setups(Decisions decisions, std::vector<Sourced<Trial>> trials) {
  std::map<SetupKey, std::map<std::string, Pile>> piles;
  for (Sourced<Decision>& decision : decisions) {
    if (decision.record.is_cross_check()) {
      continue;
    }
    Pile& pile = piles[key_of(decision.provenance, decision.record.workload)][canonical_name(decision.record.workload)];
    pile.decisions.insert_or_assign(decision.record.form, &decision);
  }
  for (Sourced<Trial>& trial : trials) {
    Pile& pile = piles[key_of(trial.provenance, trial.record.workload)][canonical_name(trial.record.workload)];
    pile.trials.push_back(std::move(trial));
  }
  const Selections in_headers = select_rows(decisions);
  std::vector<Setup> setups;
  for (auto& [key, by_workload] : piles) {
    std::vector<Evidence> workloads;
    for (auto& [name, pile] : by_workload) {
      workloads.push_back(evidence_from(pile, in_headers));
    }
    std::ranges::stable_sort(workloads, {},
                             [&](const Evidence& evidence) { return place_in_suites(evidence.workload); });
    const auto& [arch, card, series, build] = key;
    setups.push_back({arch, card, arch.library_name() + " " + series_name(series) + build, std::move(workloads)});
  }
  // The version that was searched has the most to show, so it goes before those that only confirmed its rows.
  std::ranges::stable_sort(setups, {}, [](const Setup& setup) {
    return std::tuple(setup.arch, setup.card, std::ranges::none_of(setup.workloads, &Evidence::was_searched));
  });
  return setups;
}

bool is_search(Stage stage) { return stage == Stage::screen || stage == Stage::sweep || stage == Stage::race; }

bool has_score(const Trial& trial) {
  return trial.outcome == Outcome::measured && trial.stage != Stage::stock && trial.score > 0 && trial.score < 1e6;
}

} // namespace primtune::page
