#include "optimize/trials.hpp"

#include "base/hash.hpp"
#include "kernels/include/primtune/trial/offer.hpp"
#include "optimize/candidates.hpp"
#include "optimize/ranking.hpp"
#include "optimize/runs.hpp"
#include "tune/trial_log.hpp"

namespace primtune {
namespace {

using injected::TrialNote;

// What is known of one call's candidates.
class CallTrials {
public:
  CallTrials(const HotCall& of, std::vector<Candidate> all, Store& store)
      : hot(of), candidates(std::move(all)), store_(store) {
    for (const auto& [provenance, trial] : store.trials(hot.workload().name())) {
      for (const auto& [range, cell] : hot.sizes) {
        if (provenance.is_current_for(hot.provenance) && trial.plan == plan_for(range)) {
          take(trial, range);
        }
      }
    }
  }

  const HotCall& hot;
  std::vector<Candidate> candidates;
  std::map<int, std::string> skipped; // why, by the range of sizes

  [[nodiscard]] bool is_due(const Candidate& candidate, int range) const {
    return hot.sizes.contains(range) && !dropped_.contains(candidate) &&
           !(timed_.contains(candidate) && timed_.at(candidate).contains(range));
  }

  [[nodiscard]] bool is_due(const Candidate& candidate) const {
    return std::ranges::any_of(hot.sizes, [&](const auto& size) { return is_due(candidate, size.first); });
  }

  void add(const Candidate& candidate, const TrialNote& note) {
    const int range = injected::size_range(note.items);
    Trial trial{.workload = hot.workload().name(),
                .form = hot.call.form.name,
                .policy = format_row(hot.workload(), Row::of(candidate)),
                .plan = plan_for(range),
                .outcome = parse_outcome(note.state),
                .detail = note.detail,
                .time_ms = now_ms()};
    if (trial.outcome == Outcome::measured) {
      if (note.baseline.empty() || note.baseline.size() != note.challenger.size()) {
        throw bad_input("the program reported a trial whose times are not pairs");
      }
      trial.samples = {{hot.sizes.at(range), 0, note.baseline, note.challenger}};
      trial.samples.front().cell.rounds = static_cast<int>(note.baseline.size());
      const Comparison comparison = compare(trial.samples);
      trial.score = comparison.score;
      trial.slowdown = comparison.slowdown();
    }
    store_.add(hot.provenance, trial);
    take(trial, range);
  }

  [[nodiscard]] Ranked ranked(double max_regression) const {
    std::map<Candidate, Samples> complete;
    std::size_t most = 0;
    for (const auto& [candidate, cells] : timed_) {
      most = std::max(most, dropped_.contains(candidate) ? 0 : cells.size());
    }
    for (const auto& [candidate, cells] : timed_) {
      if (!dropped_.contains(candidate) && cells.size() == most) {
        complete[candidate] = mapped(cells, [](const auto& cell) { return cell.second; });
      }
    }
    if (!complete.empty()) {
      return rank_candidates(hot.workload(), complete, max_regression);
    }
    if (std::ranges::all_of(candidates, [&](const Candidate& each) { return dropped_.contains(each); })) {
      return {.reason = "no other policy worked", .was_tried = true};
    }
    return {.reason = "it was not tried: " +
                      (skipped.empty() ? "the program did not make it again at those sizes" : skipped.begin()->second)};
  }

private:
  [[nodiscard]] std::string plan_for(int range) const {
    return Hash()
        .add(definition_of(*hot.workload().custom))
        .add(fmt::format("{} {}", range, hot.borrows_storage))
        .short_hex();
  }

  void take(const Trial& trial, int range) {
    const Candidate candidate = parse_row(hot.workload(), trial.policy).classes.at(0).candidate;
    if (trial.outcome != Outcome::measured) {
      dropped_.insert(candidate);
    } else if (trial.samples.size() == 1) {
      CellSamples& cell = timed_[candidate][range] = trial.samples.front();
      // An earlier run may have had another size in this range, or made it more often.
      cell.cell.items = hot.sizes.at(range).items;
      cell.cell.weight = hot.sizes.at(range).weight;
    }
  }

  Store& store_;
  std::set<Candidate> dropped_;
  std::map<Candidate, std::map<int, CellSamples>> timed_;
};

// The runs of one trial build.
class TrialRuns {
public:
  TrialRuns(const OptimizeSettings& settings, std::vector<CallTrials>& calls) : settings_(settings), calls_(calls) {
    for (const CallTrials& call : calls) {
      for (const Candidate& candidate : call.candidates) {
        const std::pair built(call.hot.own().key, candidate);
        if (call.is_due(candidate) && !numbers_.contains(built)) {
          // In a trial build, a candidate's number takes the place of a call's name.
          Call numbered = call.hot.call;
          numbered.workload.opt_in = candidate.implementation->description().opt_in;
          numbered.workload.own_name = name_text(numbers_.size() + 1);
          numbers_.emplace(built, numbers_.size() + 1);
          choices[RowKey::of(call.hot.key().arch, call.hot.key().series, numbered)] = {numbered, Row::of(candidate),
                                                                                       "a candidate"};
        }
      }
    }
  }

  Choices choices;

  // Each run that a candidate ends drops that one, so this ends too.
  void run_all(const std::string& stamp) {
    const TrialListener listener{[&](const auto& offer) { return order_for(offer); },
                                 [&](const TrialNote& note) { take(note); }};
    for (has_lost_a_process_ = true; std::exchange(has_lost_a_process_, false);) {
      settings_.note("trying them in the program");
      const ProgramEnd end = trial_run(settings_, stamp, listener);
      for (auto [process, note] : std::exchange(unfinished_, {})) {
        if (was_ended_from_outside(128 + end.signal)) {
          require_success(settings_, end);
        }
        note.state = name_of(Outcome::crash);
        note.detail = "its process ended";
        take(note);
      }
      if (!has_lost_a_process_) {
        require_success(settings_, end);
      }
    }
    if (!has_offers_) {
      throw not_built_with_headers(settings_, "none of the program's calls offered its candidates");
    }
  }

private:
  [[nodiscard]] CallTrials* call_named(std::uint32_t name) const {
    const auto found =
        std::ranges::find(calls_, name_text(name), [](const CallTrials& each) { return each.hot.workload().own_name; });
    return found == calls_.end() ? nullptr : &*found;
  }

  std::vector<unsigned> order_for(const injected::OfferedCall& offer) {
    has_offers_ = true;
    const CallTrials* call = call_named(offer.name);
    std::vector<unsigned> order;
    if (call == nullptr || call->hot.own().key != key_text(offer.key) || unsound_.contains(offer.name)) {
      return order;
    }
    for (const Candidate& candidate : call->candidates) {
      if (call->is_due(candidate, injected::size_range(offer.items))) {
        order.push_back(numbers_.at({call->hot.own().key, candidate}));
      }
    }
    return order;
  }

  void take(const TrialNote& note) {
    CallTrials* call = call_named(note.name);
    const int range = injected::size_range(note.items);
    const auto built = std::ranges::find(numbers_, note.candidate, [](const auto& each) { return each.second; });
    if (call == nullptr || !call->hot.sizes.contains(range) ||
        (note.candidate != trial::stock && (built == numbers_.end() || built->first.first != call->hot.own().key))) {
      throw bad_input("the program reported a trial that was not asked for");
    }
    unfinished_.erase(note.process);
    if (note.state == TrialNote::started) {
      unfinished_[note.process] = note;
    } else if (note.state == TrialNote::skipped) {
      call->skipped[range] = note.detail;
      settings_.note(fmt::format("{}: a trial at {} items is skipped: {}", call->hot.name(), note.items, note.detail));
    } else {
      finish(*call, note, built == numbers_.end() ? Candidate{} : built->first.second);
    }
  }

  void finish(CallTrials& call, const TrialNote& note, const Candidate& candidate) {
    const Outcome outcome = parse_outcome(note.state);
    const bool is_fatal = outcome == Outcome::crash || outcome == Outcome::timeout;
    const std::string fault = fmt::format("{}: {}", note.state, note.detail);
    if (!candidate.is_stock()) {
      has_lost_a_process_ = has_lost_a_process_ || (is_fatal && call.is_due(candidate));
      call.add(candidate, note);
    } else if (outcome != Outcome::measured) {
      has_lost_a_process_ = (unsound_.insert(note.name).second && is_fatal) || has_lost_a_process_;
      call.skipped[injected::size_range(note.items)] = "stock does not pass its own check (" + fault + ")";
    }
    if (outcome != Outcome::measured) {
      settings_.note(fmt::format("{}: {} is dropped: {}", call.hot.name(),
                                 candidate.is_stock() ? "the call" : brief_row(call.hot.workload(), Row::of(candidate)),
                                 fault));
    }
  }

  const OptimizeSettings& settings_;
  std::vector<CallTrials>& calls_;
  std::map<std::pair<std::string, Candidate>, unsigned> numbers_; // by the key of the calls that compile each
  std::map<int, TrialNote> unfinished_;                           // by process
  std::set<std::uint32_t> unsound_;                               // the calls on which stock itself failed
  bool has_lost_a_process_ = false;
  bool has_offers_ = false;
};

} // namespace

std::vector<Ranked> run_trials(const OptimizeSettings& settings, const std::vector<HotCall>& calls,
                               ProgramBuilds& builds, Store& store) {
  Choices known = builds.in_force();
  known.insert(settings.shipped_rows.begin(), settings.shipped_rows.end());
  std::vector<CallTrials> trials;
  trials.reserve(calls.size());
  for (const HotCall& hot : calls) {
    trials.emplace_back(hot, candidates_for(hot, known, settings.limit), store);
  }
  if (TrialRuns runs(settings, trials); !runs.choices.empty()) {
    runs.run_all(builds.build_for_trials(runs.choices));
  }
  return mapped(trials, [&](const CallTrials& each) { return each.ranked(settings.max_regression); });
}

} // namespace primtune
