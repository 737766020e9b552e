#include "tune/searching/row_search.hpp"

#include "base/hash.hpp"
#include "measure/gpu_access.hpp"
#include "model/panel.hpp"

#include <bit>

namespace primtune {
namespace {

// For size classes, the weighted sizes that leave much of the GPU idle, if there are any, and the largest. Those
// between are left to the best kernels of the two. Any other row has one search for all sizes.
std::vector<std::optional<Band>> bands_of(const Call& call, std::uint64_t largest) {
  const Workload& workload = call.workload;
  if (!workload.has_size_classes()) {
    return {std::nullopt};
  }
  constexpr std::uint64_t fills_the_gpu = two_to(22);
  // On this much input a kernel runs as it does on more.
  constexpr std::uint64_t enough_bytes = two_to(29);
  const std::vector<Cell> cells = cells_of(call, Effort::screen, largest);
  const std::uint64_t top = cells.back().items;
  Band small{.last = std::min(fills_the_gpu, top) - 1, .is_small = true};
  // The last class starts no later than this, so its kernel must hold from there.
  const std::uint64_t latest = last_crossover(workload, top);
  // The size a quarter of the way up counts in the score, but the best tiles of narrow items are too large for it.
  const bool is_narrow = workload.layout().bytes_per_item(true) <= 2;
  Band large{.first = is_narrow ? latest : std::min(latest, top / 4), .last = top};
  for (Cell cell : cells) {
    if (cell.items <= small.last) {
      small.screened.push_back(cell);
    }
    if (tops_its_shape(cell, cells)) {
      cell.items = std::min(
          cell.items, std::bit_ceil(enough_bytes / std::max<std::uint64_t>(1, workload.layout().bytes_per_item(true))));
      cell.rounds = std::max(4, cell.rounds);
      large.screened.push_back(cell);
    }
  }
  if (small.screened.empty()) {
    return {large};
  }
  return {small, large};
}

// Of each row, the candidate at the end that is searched, if it is the implementation's.
std::vector<Policy> hints_for(const Implementation* implementation, bool is_small, const std::set<Row>& rows) {
  std::vector<Policy> hints;
  for (const Row& row : rows) {
    if (const Candidate& end = (is_small ? row.classes.front() : row.classes.back()).candidate;
        end.implementation == implementation) {
      hints.push_back(end.policy);
    }
  }
  return hints;
}

bool have_one_shape(const Workload& workload, const Row& first, const Row& second) {
  const Candidate& one = first.classes.front().candidate;
  const Candidate& other = second.classes.front().candidate;
  return first.classes.size() == 1 && second.classes.size() == 1 && one.implementation == other.implementation &&
         one.implementation->space(workload).agree_on(Axis::Role::shape, one.policy, other.policy);
}

} // namespace

RowSearch::RowSearch(Tuning& tuning, const std::set<Row>& hints, Depth depth)
    : tuning_(tuning), session_(tuning.session) {
  const Workload& workload = tuning.workload();
  const SearchSettings& settings = session_.search;
  const Candidate& stock = tuning.stock.candidate;
  const Depth depth_when_large = workload.is_class() && !settings.budget ? Depth::on_a_panel : depth;
  for (const auto& [implementation, space] : tuning.task.spaces) {
    for (const std::optional<Band>& band : bands_of(tuning.searched, largest_size(workload, session_.device))) {
      const bool is_small = band && band->is_small;
      const SearchProblem problem{.space = space,
                                  .stock = implementation == stock.implementation ? stock.policy : Policy{},
                                  .hints = hints_for(implementation, is_small, hints),
                                  .seed = Hash().add(workload.name()).add(std::to_string(settings.seed)).number(),
                                  .max_regression = settings.max_regression,
                                  .wants_short_rounds = settings.budget.has_value(),
                                  .depth = is_small ? Depth::brief : depth_when_large,
                                  .gains_at_a_cost = workload.operation->inputs.gains_at_a_cost};
      Part& part = parts_.emplace_back(Part{implementation, is_small, problem});
      part.landscape = std::make_unique<MeasuredLandscape>(tuning, *implementation, band);
      part.search =
          (settings.kind == SearchKind::grid ? make_grid_search : make_adaptive_search)(part.problem, *part.landscape);
    }
  }
}

bool RowSearch::run_round() {
  const bool goes_further = has_had_usual_rounds();
  bool measured_any = false;
  for (Part& part : parts_) {
    if ((goes_further || !part.search->has_had_usual_rounds()) && part.search->run_round()) {
      measured_any = true;
    }
  }
  return measured_any;
}

bool RowSearch::has_had_usual_rounds() const {
  return std::ranges::all_of(parts_, [](const Part& part) { return part.search->has_had_usual_rounds(); });
}

void RowSearch::take_leaders_of(const RowSearch& related) {
  for (Part& part : parts_) {
    for (const Part& other : related.parts_) {
      if (part.implementation == other.implementation && !part.is_for_small_inputs && !other.is_for_small_inputs) {
        part.search->suggest(other.search->leaders());
      }
    }
  }
}

RowSearch::RaceResult RowSearch::race() {
  return tuning_.workload().has_size_classes() ? race_classes() : race_policies();
}

void RowSearch::add_finalist(RaceResult& outcome, const Row& row, const Estimate& estimate) const {
  // When the shipped build gives a shape other registers than the JIT did, its policies tend to fail alike.
  const auto alike = std::ranges::count_if(outcome.finalists, [&](const Finalist& finalist) {
    return have_one_shape(tuning_.workload(), finalist.row, row);
  });
  if (outcome.finalists.size() < max_finalists && alike < 2 && is_promising(estimate, session_.search.max_regression) &&
      row != tuning_.stock_row() && std::ranges::count(outcome.finalists, row, &Finalist::row) == 0) {
    outcome.finalists.push_back({row, estimate.score});
  }
}

RowSearch::RaceResult RowSearch::race_policies() {
  Part& part = parts_.front();
  RaceResult outcome;
  for (const Estimate& estimate : part.search->race()) {
    const Candidate candidate{part.implementation, estimate.policy};
    if (!outcome.fallback && candidate != tuning_.stock.candidate) {
      const Samples raced = part.landscape->raced(candidate).samples;
      const Row row = tuning_.with_best_crossover(Row::of(candidate), raced);
      const Samples samples = tuning_.samples_for(row, raced);
      const auto why = samples.empty() ? std::nullopt : objection(compare(samples), session_.search.max_regression);
      outcome.fallback = tuning_.decision({tuning_.searched, row}, samples,
                                          "in screening, " + why.value_or(fmt::format("{:.3f}x", estimate.score)));
    }
    add_finalist(outcome, Row::of(candidate), estimate);
  }
  return outcome;
}

// The plain workload's row, and the policy that raced best whatever it lost at some size. A class takes those of the
// arrays of its widths.
std::set<Candidate> RowSearch::librarys_best() const {
  const Workload& workload = tuning_.workload();
  const Call plain = workload.is_class() ? Call::first_of(workload.on_arrays()) : tuning_.searched.plain();
  std::set<Candidate> best;
  const auto add = [&](const std::string& policy) {
    best.insert(parse_row(plain.workload, policy).classes.front().candidate);
  };
  if (const Decision* row = session_.plain_row(plain)) {
    add(row->policy);
  }
  const Provenance& here = session_.provenance;
  std::vector<Sourced<Trial>> raced = session_.store.trials(plain.workload.name());
  std::erase_if(raced, [&](const Sourced<Trial>& trial) {
    const Provenance& from = trial.provenance;
    return from.arch != here.arch || from.card != here.card || from.library.series() != here.library.series() ||
           trial.record.stage != Stage::race || trial.record.score <= 1;
  });
  if (!raced.empty()) {
    add(std::ranges::max(raced, {}, [](const Sourced<Trial>& trial) { return trial.record.score; }).record.policy);
  }
  return best;
}

std::vector<TimedCandidate> RowSearch::race_candidates() {
  std::vector<TimedCandidate> timed;
  const auto add = [&](Part& part, const Candidate& candidate) {
    if (const Trial trial = part.landscape->raced(candidate);
        !trial.samples.empty() && std::ranges::count(timed, candidate, &TimedCandidate::candidate) == 0) {
      timed.push_back({candidate, compare(trial.samples)});
    }
  };
  for (Part& part : parts_) {
    for (const Estimate& raced : part.search->race()) {
      add(part, {part.implementation, raced.policy});
    }
    for (const Policy& policy : part.implementation->specialists(tuning_.workload())) {
      // A user may have narrowed the space.
      if (!part.is_for_small_inputs && part.problem.space.clamp(policy) == policy) {
        add(part, {part.implementation, policy});
      }
    }
  }
  for (const Candidate& candidate : librarys_best()) {
    add(parts_.back(), candidate);
  }
  return timed;
}

// The best classes; then, for a form in which those fail, the best that keep further from the limit, and the best of
// the other candidates.
RowSearch::RaceResult RowSearch::race_classes() {
  const Workload& workload = tuning_.workload();
  std::vector<TimedCandidate> timed = race_candidates();
  RaceResult outcome{{}, tuning_.decision({tuning_.searched}, {}, "in screening, no kernel gains enough")};
  const auto choose = [&](double share_of_limit) {
    Finalist best;
    for (std::size_t by = 0; by < workload.operation->chooses_by.size(); ++by) {
      ClassRules rules = tuning_.class_rules(by);
      rules.share_of_limit = share_of_limit;
      const auto [classes, score] = choose_classes(timed, rules);
      if (score > best.score) {
        best = {{classes, classes.size() == 1 ? 0 : by}, score};
      }
    }
    if (best.row != Row::of({})) {
      add_finalist(outcome, best.row, {{}, true, best.score, 0});
    }
    return best.row;
  };
  // No kernel speeds up a gather, so a class's is about as fast as stock in some cells at best.
  const double cautious_share = workload.is_class() ? 0.5 : 0;
  const Row best = choose(1);
  choose(cautious_share);
  std::erase_if(timed, [&](const TimedCandidate& each) {
    return std::ranges::count(best.classes, each.candidate, &SizeClass::candidate) != 0;
  });
  choose(workload.is_class() ? 1 : 0);
  return outcome;
}

} // namespace primtune
