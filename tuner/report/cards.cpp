#include "report/cards.hpp"

#include "base/table.hpp"
#include "model/json.hpp"
#include "model/row.hpp"
#include "search/comparison.hpp"

namespace primtune {
namespace {

std::string brief_policy(const Selection& selection, const std::string& policy) {
  return brief_row(selection.call.workload, parse_row(selection.call.workload, policy));
}

bool has_stale_row(const Selection& selection, const SetupsAtHand& at_hand) {
  return std::ranges::any_of(selection.evidence(), [&](const Sourced<Decision>* decision) {
    return !staleness_of(*decision, at_hand).changes.empty();
  });
}

std::string why_no_shared_row(const Selection& selection) {
  if (selection.is_outdone) {
    return "the plain row is faster";
  }
  Strings reasons;
  for (const std::string& policy : selection.candidates()) {
    const Strings hurt = selection.regresses_on(policy);
    reasons.push_back(fmt::format("the best of {} {} on {}", join(selection.best_on(policy), " and "),
                                  hurt.empty() ? "is not yet measured" : "regresses",
                                  join(hurt.empty() ? selection.unmeasured_on(policy) : hurt, " and ")));
  }
  return reasons.empty() ? "no card has a row" : join(reasons, "; ");
}

Strings shared_row(const RowKey& key, const Selection& selection, const std::set<std::string>& cards, bool is_stale) {
  Strings cells{key.workload, key.form};
  for (const std::string& card : cards) {
    const auto results = selection.cards.find(card);
    if (results == selection.cards.end()) {
      cells.emplace_back("not run");
      continue;
    }
    const auto score = [&](const Decision* decision) {
      return decision != nullptr && decision->is_row ? fmt::format("{:.3f}x", compare(decision->comparison).score)
                                                     : without_a_row(selection.call.workload);
    };
    const Decision& own = results->second.own->record;
    const bool is_own = selection.row == (own.is_row ? own.policy : "");
    cells.push_back(score(results->second.on(selection.row)) + (is_own ? "" : " (own " + score(&own) + ")"));
  }
  cells.push_back(selection.row.empty() ? without_a_row(selection.call.workload) + ": " + why_no_shared_row(selection)
                                        : brief_policy(selection, selection.row) + (is_stale ? " (stale)" : ""));
  return cells;
}

std::string result_in_words(const Decision* found) {
  if (found == nullptr) {
    return "not measured";
  }
  return found->is_row ? fmt::format("{:.3f}x", compare(found->comparison).score) : "regresses: " + found->reason;
}

nlohmann::json result_json(const CardResults& results, const std::string& policy, const SetupsAtHand& at_hand) {
  if (results.on(policy) == nullptr) {
    return nullptr;
  }
  const Decision& decision = *results.on(policy);
  nlohmann::json result = staleness_json(*results.measured.at(policy), at_hand);
  result["regresses"] = !decision.is_row;
  result["reason"] = decision.reason;
  result["score"] = result["worst_speedup"] = nullptr;
  if (!decision.comparison.empty()) {
    const Comparison comparison = compare(decision.comparison);
    result["score"] = comparison.score;
    result["worst_speedup"] = comparison.worst_cell().speedup;
  }
  return result;
}

std::string command_for(const RowKey& key) {
  return fmt::format("On that card, import these results and run `primtune --confirm-only` with {} {} (--{} DIR)",
                     key.arch.library_name(), series_name(key.series), lower(key.arch.library_name()));
}

std::string outdone_note(const Selections& selections) {
  std::map<std::string, std::vector<RowKey>> by_opt_in;
  for (const auto& [key, selection] : selections) {
    if (selection.is_outdone) {
      by_opt_in[selection.call.workload.opt_in->name].push_back(key);
    }
  }
  std::string text;
  for (const auto& [name, keys] : by_opt_in) {
    text += fmt::format("{0} {1} row(s) are left out of the headers, since the plain row is faster ({2}). "
                        "`primtune --{1}` chooses their classes again.\n",
                        keys.size(), name, some_workloads(keys));
  }
  return text;
}

} // namespace

std::string shared_rows_table(const Selections& selections, const SetupsAtHand& at_hand) {
  std::map<std::string, std::set<std::string>> cards;
  for (const auto& [key, selection] : selections) {
    for (const auto& [card, results] : selection.cards) {
      cards[key.target()].insert(card);
    }
  }
  std::string text;
  for (const auto& [target, models] : cards) {
    if (models.size() < 2) {
      continue;
    }
    std::vector<Strings> rows{{"workload", "form"}};
    std::ranges::copy(models, std::back_inserter(rows[0]));
    rows[0].emplace_back("policy");
    for (const auto& [key, selection] : selections) {
      if (key.target() == target) {
        rows.push_back(shared_row(key, selection, models, has_stale_row(selection, at_hand)));
      }
    }
    text += fmt::format("\n{}, the architecture's rows, which the headers hold; each card's own best is above\n{}",
                        target, format_table(rows));
  }
  return text;
}

std::string candidates_detail(const Selections& selections) {
  std::string text;
  for (const auto& [key, selection] : selections) {
    if (selection.cards.size() < 2) {
      continue;
    }
    text += fmt::format("{} {} on {}, all cards\n  row         {}\n", key.workload, key.form, key.target(),
                        selection.row.empty()
                            ? without_a_row(selection.call.workload) + ": " + printable(why_no_shared_row(selection))
                            : selection.row);
    for (const std::string& policy : selection.candidates()) {
      text += fmt::format("  candidate   {}\n", policy);
      std::vector<Strings> rows;
      for (const auto& [card, results] : selection.cards) {
        const bool is_own = std::ranges::count(selection.best_on(policy), card) != 0;
        rows.push_back({"    " + card, result_in_words(results.on(policy)) + (is_own ? ", its own best" : "")});
      }
      text += format_table(rows);
    }
    text += "\n";
  }
  return text;
}

std::string card_notes(const Selections& shown, const Selections& all) {
  std::map<Arch, std::set<std::string>> cards;
  for (const auto& [key, selection] : all) {
    for (const auto& [card, results] : selection.cards) {
      cards[key.arch].insert(card);
    }
  }
  std::map<std::tuple<std::string, std::string, std::string>, std::vector<RowKey>> gaps; // by target, card and kind
  for (const auto& [key, selection] : shown) {
    for (const std::string& card : selection.awaited()) {
      const char* kind = selection.row.empty()
                             ? "form(s) keep stock until another card's winner is measured on"
                             : "form(s) may get a better row once another card's winner is measured on";
      gaps[{key.target(), card, kind}].push_back(key);
    }
    for (const std::string& card : cards.at(key.arch)) {
      if (!selection.row.empty() && !selection.cards.contains(card)) {
        gaps[{key.target(), card, "row(s) apply, but were never measured on"}].push_back(key);
      }
    }
  }
  std::string text;
  for (const auto& [key, keys] : gaps) {
    const auto& [target, card, kind] = key;
    text += fmt::format("{}: {} {} {} ({}). {}.\n", target, keys.size(), kind, printable(card), some_workloads(keys),
                        command_for(keys.front()));
  }
  text += text.empty() ? "" : "For one model alone, `primtune generate --card NAME` needs no other card.\n";
  return text + outdone_note(shown);
}

nlohmann::json rows_json(const Selections& selections, const SetupsAtHand& at_hand) {
  nlohmann::json rows = nlohmann::json::array();
  for (const auto& [key, selection] : selections) {
    nlohmann::json candidates = nlohmann::json::array();
    for (const std::string& policy : selection.candidates()) {
      nlohmann::json by_card;
      for (const auto& [card, results] : selection.cards) {
        by_card[card] = result_json(results, policy, at_hand);
      }
      candidates.push_back({{"policy", policy},
                            {"is_row", policy == selection.row},
                            {"best_on", selection.best_on(policy)},
                            {"cards", by_card}});
    }
    const Strings cards = mapped(selection.cards, [](const auto& entry) { return entry.first; });
    rows.push_back({{"workload", key.workload},
                    {"form", key.form},
                    {"arch", key.arch.name()},
                    {lower(key.arch.library_name()), series_name(key.series)},
                    {"cards", cards},
                    {"is_row", !selection.row.empty()},
                    {"policy", selection.row},
                    {"score", selection.row.empty() ? nullptr : nlohmann::json(selection.score(selection.row))},
                    {"is_stale", has_stale_row(selection, at_hand)},
                    {"awaits", selection.awaited()},
                    {"candidates", candidates}});
  }
  return rows;
}

nlohmann::json staleness_json(const Sourced<Decision>& decision, const SetupsAtHand& at_hand) {
  const Staleness staleness = staleness_of(decision, at_hand);
  nlohmann::json changes = nlohmann::json::array();
  for (const auto& [field, was, now] : staleness.changes) {
    changes.push_back({{"field", field}, {"was", was}, {"now", now}});
  }
  return {{"is_stale", !changes.empty()}, {"stale", changes}, {"unchecked", staleness.unchecked}};
}

} // namespace primtune
