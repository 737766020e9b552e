#include "pipeline/finals.hpp"

#include "base/parallel.hpp"

#include <algorithm>
#include <set>

namespace primtune {
namespace {

class Finals {
public:
  Finals(Session& session, const std::vector<std::unique_ptr<WorkloadTuner>>& tuners, const Lineup& stock)
      : session_(session), tuners_(tuners), stock_(stock), incumbents_(session, all_rows(tuners)) {}

  void hold(const FinalsPace& pace) {
    std::vector<Lineup> ahead;
    for (std::size_t rank = 0; pace.builds_all_ranks_at_once && rank < max_finalists; ++rank) {
      ahead.push_back(lineup_of(rank));
    }
    parallel_for(std::max<std::size_t>(1, ahead.size()), max_finalists, [&](std::size_t task) {
      if (task > 0) {
        ahead[task].build_ahead();
        return;
      }
      for (std::size_t rank = 0; rank < max_finalists && (rank == 0 || pace.after_each_rank()); ++rank) {
        judge_rank(rank, ahead.empty() ? lineup_of(rank) : ahead[rank]);
      }
    });
  }

private:
  static std::vector<Bid> all_rows(const std::vector<std::unique_ptr<WorkloadTuner>>& tuners) {
    std::vector<Bid> rows;
    for (const auto& tuner : tuners) {
      std::ranges::copy(tuner->standings().rows(), std::back_inserter(rows));
    }
    return rows;
  }

  // The forms for which the finalist of this rank is worth confirming.
  [[nodiscard]] std::vector<Bid> open_bids(WorkloadTuner& tuner, std::size_t rank) const {
    constexpr double worthwhile_gain = 1.015;
    const std::vector<Estimate>& finalists = tuner.finalists();
    std::vector<Bid> bids =
        rank < finalists.size() ? tuner.standings().bids_for(finalists[rank].policy) : std::vector<Bid>{};
    std::erase_if(bids, [&](const Bid& bid) {
      const Bid* row = incumbents_.entry_for(bid);
      if (row != nullptr && (row->policy == bid.policy || replaced_.contains({bid.contender, bid.form.name}))) {
        return true;
      }
      return (rank > 0 || tuner.retunes()) &&
             tuner.standings().row_score(bid).value_or(tuner.standings().bar(bid)) * worthwhile_gain >
                 finalists[rank].score;
    });
    return bids;
  }

  [[nodiscard]] Lineup lineup_of(std::size_t rank) const {
    std::vector<Bid> bids;
    for (const auto& tuner : tuners_) {
      std::ranges::copy(open_bids(*tuner, rank), std::back_inserter(bids));
    }
    return {session_, bids};
  }

  void judge_rank(std::size_t rank, const Lineup& lineup) {
    for (const auto& tuner : tuners_) {
      for (const Bid& bid : open_bids(*tuner, rank)) {
        session_.progress.show_activity(tuner->workload().name, "confirming");
        Verdict verdict = judge_against_stock(session_, bid, lineup, stock_);
        if (verdict.objection || takes_the_row(tuner->standings(), bid, verdict, lineup)) {
          tuner->standings().record(bid, std::move(verdict));
        }
      }
    }
  }

  bool takes_the_row(const Standings& standings, const Bid& bid, const Verdict& verdict, const Lineup& lineup) {
    if (incumbents_.entry_for(bid) == nullptr) {
      return compare(verdict.samples).score > standings.row_score(bid).value_or(0);
    }
    return wins_duel(session_, bid, lineup, incumbents_) && replaced_.emplace(bid.contender, bid.form.name).second;
  }

  Session& session_;
  const std::vector<std::unique_ptr<WorkloadTuner>>& tuners_;
  const Lineup& stock_;
  Lineup incumbents_;
  std::set<std::pair<const Contender*, std::string>> replaced_;
};

} // namespace

void hold_finals(Session& session, const std::vector<std::unique_ptr<WorkloadTuner>>& tuners, const Lineup& stock,
                 const FinalsPace& pace) {
  Finals(session, tuners, stock).hold(pace);
}

} // namespace primtune
