#include "page/evidence.hpp"

#include "codegen/panel.hpp"
#include "primitives/registry.hpp"

#include <algorithm>
#include <tuple>

namespace primtune::page {
namespace {

// The records of a workload and its twin in one set-up.
struct Pile {
  std::map<std::string, Sourced<Decision>*> decisions; // by form
  std::vector<Sourced<Trial>> trials;
};

using SetupKey = std::tuple<Arch, std::string, int, bool>;

template <class Record> SetupKey key_of(const Sourced<Record>& sourced) {
  const Provenance& provenance = sourced.provenance;
  return {provenance.arch, provenance.card, provenance.library.series(), is_native_name(sourced.record.workload)};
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
std::vector<Ruling> rulings_of(const Pile& pile, const Panels& in_headers) {
  std::vector<Ruling> rulings;
  for (const auto& [form, decision] : pile.decisions) {
    Sourced<Decision>& sourced = *decision;
    const Samples& samples = sourced.record.comparison;
    const std::string& row = in_headers.at(slot_of(sourced)).row;
    const bool is_followed = row == (sourced.record.is_row ? sourced.record.policy : "");
    const auto comparison = samples.empty() ? std::nullopt : std::optional(compare(samples));
    rulings.push_back(
        {sourced.provenance, std::move(sourced.record), comparison, is_followed ? std::nullopt : std::optional(row)});
  }
  std::ranges::stable_sort(rulings, {}, [](const Ruling& ruling) {
    return parse_form(space_for(ruling.decision.workload, ruling.provenance).workload, ruling.decision.form).index;
  });
  return rulings;
}

// Scores on other cells mean something else. Each stage keeps the plan that it had when its form was decided.
void keep_one_plan(Evidence& evidence) {
  const auto question = [](const Trial& trial) {
    return std::pair(trial.form, trial.stage == Stage::sweep ? Stage::screen : trial.stage);
  };
  // A duel's plan also names the row that it was against.
  const auto is_against_stock = [](const Trial& trial) { return has_score(trial) && trial.stage != Stage::duel; };
  std::map<std::pair<std::string, Stage>, std::string> plans;
  for (const Trial& trial : evidence.trials) {
    const Ruling* ruling = evidence.ruling_on(trial.form);
    const bool came_before = ruling == nullptr || trial.time_ms <= ruling->decision.time_ms;
    if (is_against_stock(trial) && (came_before || !plans.contains(question(trial)))) {
      plans[question(trial)] = trial.plan;
    }
  }
  std::erase_if(evidence.trials,
                [&](const Trial& trial) { return is_against_stock(trial) && plans.at(question(trial)) != trial.plan; });
}

Evidence evidence_from(Pile& pile, const Panels& in_headers) {
  sort_without_repeats(pile.trials);
  Evidence evidence{.rulings = rulings_of(pile, in_headers)};
  const Ruling* first = evidence.rulings.empty() ? nullptr : &evidence.rulings.front();
  const Provenance usual = first != nullptr ? first->provenance : pile.trials.back().provenance;
  evidence.subject = space_for(first != nullptr ? first->decision.workload : pile.trials.back().record.workload, usual);
  for (const Ruling& ruling : evidence.rulings) {
    evidence.sources.insert(ruling.provenance);
  }
  for (auto& [provenance, trial] : pile.trials) {
    const Ruling* ruling = evidence.ruling_on(trial.form);
    if (provenance.is_current_for(ruling != nullptr ? ruling->provenance : usual) &&
        trial.workload == (ruling != nullptr ? ruling->decision.workload : evidence.name())) {
      evidence.sources.insert(provenance);
      evidence.trials.push_back(std::move(trial));
    }
  }
  keep_one_plan(evidence);
  evidence.left_out = pile.trials.size() - evidence.trials.size();
  return evidence;
}

} // namespace

const Ruling* Evidence::ruling_on(const std::string& form) const {
  const auto found = std::ranges::find_if(rulings, [&](const Ruling& ruling) { return ruling.decision.form == form; });
  return found == rulings.end() ? nullptr : &*found;
}

const Ruling* Evidence::lead() const {
  const auto row = std::ranges::find_if(rulings, [](const Ruling& ruling) { return ruling.decision.is_row; });
  if (row != rulings.end()) {
    return &*row;
  }
  return rulings.empty() ? nullptr : &rulings.front();
}

bool Evidence::was_searched() const { return std::ranges::any_of(trials, is_search, &Trial::stage); }

std::vector<Setup> sort_into_setups(std::vector<Sourced<Decision>> decisions, std::vector<Sourced<Trial>> trials) {
  std::map<SetupKey, std::map<std::string, Pile>> piles;
  for (Sourced<Decision>& decision : decisions) {
    if (is_rival(decision.record)) {
      continue;
    }
    Pile& pile = piles[key_of(decision)][canonical_name(decision.record.workload)];
    pile.decisions.insert_or_assign(decision.record.form, &decision);
  }
  for (Sourced<Trial>& trial : trials) {
    Pile& pile = piles[key_of(trial)][canonical_name(trial.record.workload)];
    pile.trials.push_back(std::move(trial));
  }
  const Panels in_headers = panels_of(decisions);
  const std::vector<Workload> suite = suites_workloads();
  std::vector<Setup> setups;
  for (auto& [key, by_workload] : piles) {
    std::vector<Evidence> workloads;
    for (auto& [name, pile] : by_workload) {
      workloads.push_back(evidence_from(pile, in_headers));
    }
    std::ranges::stable_sort(workloads, {}, [&](const Evidence& evidence) {
      return std::ranges::find(suite, plain_name(evidence.name()), &Workload::name);
    });
    const auto& [arch, card, series, is_native] = key;
    const std::string library =
        library_of(*workloads.front().sources.begin()) + " " + series_name(series) + (is_native ? ", native" : "");
    setups.push_back({arch, card, library, std::move(workloads)});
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
