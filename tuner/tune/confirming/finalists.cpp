#include "tune/confirming/finalists.hpp"

#include "base/parallel.hpp"
#include "base/stop.hpp"
#include "tune/confirming/confirmation.hpp"

#include <future>
#include <span>

namespace primtune {
namespace {

class Ranks {
public:
  Ranks(Builder& builder, const WorkloadTuners& tuners, const ShippedBuild& stock)
      : builder_(builder), tuners_(tuners), stock_(stock),
        rows_(build_of(builder, tuners, [](WorkloadTuner& tuner) { return tuner.forms.rows(); })) {}

  [[nodiscard]] ShippedBuild build(std::size_t rank) const {
    return build_of(builder_, tuners_, [&](WorkloadTuner& tuner) { return worth_confirming(tuner, rank); });
  }

  void confirm_rank(std::size_t rank, const ShippedBuild& challengers) {
    for (const auto& tuner : tuners_) {
      for (const Choice& choice : worth_confirming(*tuner, rank)) {
        tuner->tuning.session.progress.show_activity(tuner->workload().name(), "confirming");
        std::optional<Decision> decision = confirm(tuner->tuning, choice, challengers, stock_);
        if (!decision || !decision->is_row || takes_the_row(*tuner, choice, *decision, challengers)) {
          tuner->forms.record(choice.call, std::move(decision));
        }
      }
    }
  }

private:
  [[nodiscard]] std::vector<Choice> worth_confirming(const WorkloadTuner& tuner, std::size_t rank) const {
    constexpr double worthwhile_gain = 1.015;
    std::vector<Choice> choices =
        rank < tuner.finalists.size() ? tuner.forms.all_with(tuner.finalists[rank].row) : std::vector<Choice>{};
    std::erase_if(choices, [&](const Choice& choice) {
      const Choice* present = rows_.choice_for(choice.call);
      if (present != nullptr && (present->row.with_crossover(0) == choice.row || replaced_.contains(present) ||
                                 tuner.searches_other_forms())) {
        return true;
      }
      const double to_beat =
          tuner.forms.row_score(choice.call).value_or(tuner.tuning.session.score_to_beat(choice.call));
      return (rank > 0 || tuner.retunes) && to_beat * worthwhile_gain > tuner.finalists[rank].score;
    });
    return choices;
  }

  bool takes_the_row(WorkloadTuner& tuner, const Choice& choice, const Decision& decision,
                     const ShippedBuild& challengers) {
    const Choice* present = rows_.choice_for(choice.call);
    if (present == nullptr) {
      return compare(decision.comparison).score > tuner.forms.row_score(choice.call).value_or(0);
    }
    // The build has the finalist as it was, so it cannot stand for size classes that have since given a range to stock.
    const Row row = parse_row(choice.call.workload, decision.policy);
    return row.with_crossover(0) == choice.row && beats_row(tuner.tuning, {choice.call, row}, challengers, rows_) &&
           replaced_.insert(present).second;
  }

  Builder& builder_;
  const WorkloadTuners& tuners_;
  const ShippedBuild& stock_;
  ShippedBuild rows_; // as they were before the first rank
  std::set<const Choice*> replaced_;
};

// Each rank's build takes as long as its confirmation and more, so cores that fall idle meanwhile build the lower
// ranks, in case those are needed. False if none did.
bool build_on_spare_cores(Builder& builder, std::span<const ShippedBuild> builds, const std::function<void()>& work) {
  constexpr std::chrono::milliseconds between_looks{200};
  std::promise<void> end;
  const std::future<void> ended = end.get_future();
  bool is_built = false;
  side_by_side(
      [&] {
        const std::promise<void> ends_with_the_work = std::move(end);
        work();
      },
      [&] {
        do {
          throw_if_stopping();
          is_built = builder.has_spare_workers();
        } while (!is_built && ended.wait_for(between_looks) == std::future_status::timeout);
        parallel_for(is_built ? builds.size() : 0, builds.size(), [&](std::size_t i) { builds[i].build_ahead(); });
      });
  return is_built;
}

} // namespace

void confirm_finalists(Builder& builder, const WorkloadTuners& tuners, const ShippedBuild& stock,
                       const std::function<bool(bool is_built)>& may_go_on) {
  Ranks ranks(builder, tuners, stock);
  std::vector<ShippedBuild> builds(max_finalists, ShippedBuild(builder));
  bool is_built = false;
  for (std::size_t rank = 0; rank < max_finalists && (rank == 0 || may_go_on(is_built)); ++rank) {
    const auto confirm_rank = [&] { ranks.confirm_rank(rank, builds[rank]); };
    if (is_built) {
      confirm_rank();
      continue;
    }
    for (std::size_t lower = rank; lower < max_finalists; ++lower) {
      builds[lower] = ranks.build(lower);
    }
    is_built = build_on_spare_cores(builder, std::span(builds).subspan(rank + 1), confirm_rank);
  }
}

ShippedBuild build_of(Builder& builder, const WorkloadTuners& tuners,
                      const std::function<std::vector<Choice>(WorkloadTuner&)>& choices) {
  ShippedBuild build(builder);
  for (const auto& tuner : tuners) {
    for (const Choice& choice : choices(*tuner)) {
      build.add(tuner->tuning, choice);
    }
  }
  return build;
}

} // namespace primtune
