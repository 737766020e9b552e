#include "optimize/optimize.hpp"

#include "base/hash.hpp"
#include "optimize/ranking.hpp"
#include "tune/trial_log.hpp"

namespace primtune {
namespace {

class Optimizer {
public:
  Optimizer(const OptimizeSettings& settings, Store& store, ProgramBuilds& builds)
      : settings_(settings), store_(store), builds_(builds), earlier_(store.decisions()),
        selections_(select_rows(earlier_)), time_ms_(earlier_.empty() ? 0 : earlier_.back().record.time_ms) {}

  Optimized run() {
    const Survey survey = survey_program(settings_, builds_);
    std::vector<HotCall> searched;
    for (const HotCall& hot : survey.hot) {
      if (const std::optional<Row> row = row_from_another_card(hot)) {
        finalists_.push_back({&hot, *row});
        from_other_cards_.insert(hot.key());
      } else if (const Decision* own = own_decision(hot); own == nullptr || own->origin.search != search_digest(hot)) {
        searched.push_back(hot);
      }
    }
    const std::vector<Ranked> ranked = run_trials(settings_, searched, builds_, store_);
    for (std::size_t i = 0; i < ranked.size(); ++i) {
      take(searched[i], ranked[i]);
    }
    const ProgramTimes with_finalists = finalists_.empty() ? ProgramTimes{} : confirm();
    const Decisions decisions = store_.decisions();
    const bool is_another_build = builds_.build_last(decisions);
    const Selections now = select_rows(decisions);
    Optimized optimized{mapped(survey.hot, [&](const HotCall& hot) { return outcome_of(hot, now); }), survey.left};
    if (std::ranges::any_of(optimized.calls, [](const OptimizedCall& call) { return call.reason.empty(); })) {
      optimized.times = is_another_build ? time_program(settings_) : with_finalists;
    }
    return optimized;
  }

private:
  [[nodiscard]] std::string search_digest(const HotCall& hot) const {
    Hash hash;
    hash.add(fmt::format("{} {} {} {} {}", settings_.limit, settings_.runs, settings_.max_regression,
                         hot.has_other_rows, hot.borrows_storage));
    std::ranges::for_each(hot.sizes, [&](const auto& size) { hash.add(std::to_string(size.first)); });
    return "optimize-" + hash.hex().substr(0, 8);
  }

  // Null if it was for another version of the call.
  [[nodiscard]] static const Selection* selection_of(const HotCall& hot, const Selections& selections) {
    const auto found = selections.find(hot.key());
    const bool is_its = found != selections.end() && found->second.definition == definition_of(*hot.workload().custom);
    return is_its ? &found->second : nullptr;
  }

  [[nodiscard]] static const CardResults* results_of(const HotCall& hot, const Selections& selections) {
    const Selection* selection = selection_of(hot, selections);
    if (selection == nullptr || !selection->cards.contains(hot.provenance.card)) {
      return nullptr;
    }
    const CardResults& results = selection->cards.at(hot.provenance.card);
    return results.own->provenance.is_current_for(hot.provenance) ? &results : nullptr;
  }

  [[nodiscard]] const Decision* own_decision(const HotCall& hot) const {
    const CardResults* results = results_of(hot, selections_);
    return results == nullptr ? nullptr : &results->own->record;
  }

  // A row must hold on every card that has results, so one that this card has yet to measure comes before any search.
  [[nodiscard]] std::optional<Row> row_from_another_card(const HotCall& hot) const {
    const Selection* selection = selection_of(hot, selections_);
    const CardResults* results = results_of(hot, selections_);
    for (const std::string& policy :
         selection == nullptr ? std::set<std::string>{} : selection->without(hot.provenance.card).candidates()) {
      if (results == nullptr || results->on(policy) == nullptr) {
        return parse_row(hot.workload(), policy);
      }
    }
    return std::nullopt;
  }

  void decide(const HotCall& hot, const Origin& origin, const Row& row, const Samples& samples,
              const std::optional<std::string>& fault, const std::string& remark = "") {
    // Newer than all before it, even if this machine's clock is behind another's.
    time_ms_ = std::max(now_ms(), time_ms_ + 1);
    store_.add({{hot.provenance,
                 {},
                 {{.workload = hot.workload().name(),
                   .form = hot.call.form.name,
                   .origin = origin,
                   .is_row = !fault,
                   .policy = format_row(hot.workload(), row),
                   .reason = fault.value_or(remark),
                   .comparison = samples,
                   .time_ms = time_ms_,
                   .definition = definition_of(*hot.workload().custom)}}}});
  }

  void take(const HotCall& hot, const Ranked& ranked) {
    if (ranked.reason.empty()) {
      finalists_.push_back({&hot, ranked.row});
    } else if (ranked.was_tried) {
      decide(hot, {search_digest(hot)}, ranked.row, ranked.samples, ranked.reason);
    } else {
      undecided_[hot.key()] = ranked.reason;
    }
  }

  // The sizes at which it is too slow go to stock, as in any confirmation.
  [[nodiscard]] Row mended(const HotCall& hot, const Row& row, const Samples& samples) const {
    const Comparison comparison = compare(with_stock_as_in(row, item_count(), samples));
    const ClassRules rules = own_class_rules(settings_.max_regression);
    if (from_other_cards_.contains(hot.key()) || !objection(comparison, settings_.max_regression)) {
      return row;
    }
    return hot.workload().has_size_classes()
               ? with_stock_where_slow(row, samples, rules)
               : row.with_crossover(std::max(row.crossover(), choose_crossover(comparison, rules)));
  }

  void judge(const HotCall& hot, const Row& timed, const Confirmed& confirmed) {
    const Row row = mended(hot, timed, confirmed.against_stock);
    const Samples samples = with_stock_as_in(row, item_count(), confirmed.against_stock);
    std::optional<std::string> fault = objection(compare(samples), settings_.max_regression);
    std::string remark;
    if (!fault && !confirmed.against_other_rows.empty()) {
      const Comparison other = compare(confirmed.against_other_rows);
      const std::optional<std::string> loss = objection(other, settings_.max_regression);
      fault = loss ? std::optional("against the row that it takes already, " + *loss) : std::nullopt;
      remark = fmt::format("{:.3f}x the row that it took before", other.score);
    }
    const bool is_borrowed = from_other_cards_.contains(hot.key());
    const bool is_own = !is_borrowed || own_decision(hot) == nullptr;
    if (is_own) {
      decide(hot, {search_digest(hot)}, row, samples, fault, remark);
    }
    if (is_borrowed && (!is_own || fault)) {
      decide(hot, {.kind = Origin::Kind::cross_check}, row, samples,
             regression(compare(samples), settings_.max_regression));
    }
  }

  ProgramTimes confirm() {
    const ConfirmingRuns runs = confirm_in_program(settings_, finalists_, builds_);
    for (std::size_t i = 0; i < finalists_.size(); ++i) {
      if (const auto& [hot, row] = finalists_[i]; runs.calls[i].against_stock.empty()) {
        undecided_[hot->key()] = "it was not confirmed: its sizes differ from run to run";
      } else {
        judge(*hot, row, runs.calls[i]);
      }
    }
    return runs.times;
  }

  [[nodiscard]] OptimizedCall outcome_of(const HotCall& hot, const Selections& now) const {
    const CardResults* results = results_of(hot, now);
    if (undecided_.contains(hot.key()) || results == nullptr) {
      return {hot, std::nullopt, undecided_.contains(hot.key()) ? undecided_.at(hot.key()) : "nothing is decided"};
    }
    const std::string& row = now.at(hot.key()).row;
    const Decision& own = results->own->record;
    if (!row.empty()) {
      return {hot, *results->on(row)};
    }
    return {hot, own, own.is_row ? "its best here does not hold everywhere; see `primtune show`" : own.reason};
  }

  const OptimizeSettings& settings_;
  Store& store_;
  ProgramBuilds& builds_;
  Decisions earlier_;
  Selections selections_;
  std::int64_t time_ms_;
  std::vector<HotCallRow> finalists_;
  std::set<RowKey> from_other_cards_;
  std::map<RowKey, std::string> undecided_;
};

} // namespace

Optimized optimize_program(const OptimizeSettings& settings, Store& store) {
  ProgramBuilds builds(settings, store.decisions());
  try {
    return Optimizer(settings, store, builds).run();
  } catch (const Error&) {
    if (builds.has_begun()) {
      settings.note(
          "build the program again before you ship it, since it may hold candidates. The same command resumes.");
    }
    throw;
  }
}

} // namespace primtune
