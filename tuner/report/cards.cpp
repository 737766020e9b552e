#include "report/cards.hpp"

#include "model/json.hpp"
#include "primitives/registry.hpp"
#include "report/table.hpp"
#include "search/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace primtune {
namespace {

std::string target_of(const Slot& slot) {
  return fmt::format("{}, {} {}", slot.arch.name(), slot.arch.library_name(), series_name(slot.series));
}

std::string brief_policy(const Panel& panel, const std::string& policy) {
  const Sourced<Decision>& any = *panel.seats.begin()->second.own;
  const Workload workload = workload_of(any.provenance, any.record);
  return workload.primitive->brief(workload, workload.primitive->space(workload).parse(policy));
}

bool has_stale_row(const Panel& panel, const SetupsAtHand& at_hand) {
  return std::ranges::any_of(panel.evidence(), [&](const Sourced<Decision>* decision) {
    return !staleness_of(*decision, at_hand).changes.empty();
  });
}

std::string why_no_shared_row(const Panel& panel) {
  if (panel.is_outdone) {
    return "the plain row is faster";
  }
  Strings reasons;
  for (const std::string& policy : panel.candidates()) {
    const Strings hurt = panel.regresses_on(policy);
    reasons.push_back(fmt::format("the best of {} {} on {}", join(panel.best_on(policy), " and "),
                                  hurt.empty() ? "is not yet measured" : "regresses",
                                  join(hurt.empty() ? panel.unmeasured_on(policy) : hurt, " and ")));
  }
  return reasons.empty() ? "no card has a row" : join(reasons, "; ");
}

Strings shared_row(const Slot& slot, const Panel& panel, const std::set<std::string>& cards, bool is_stale) {
  Strings cells{slot.workload, slot.form};
  for (const std::string& card : cards) {
    const auto seat = panel.seats.find(card);
    if (seat == panel.seats.end()) {
      cells.emplace_back("not run");
      continue;
    }
    const auto score = [&](const Decision* decision) {
      return decision != nullptr && decision->is_row ? fmt::format("{:.3f}x", compare(decision->comparison).score)
                                                     : without_a_row(slot.workload);
    };
    const Decision& own = seat->second.own->record;
    const bool is_own = panel.row == (own.is_row ? own.policy : "");
    cells.push_back(score(seat->second.on(panel.row)) + (is_own ? "" : " (own " + score(&own) + ")"));
  }
  cells.push_back(panel.row.empty() ? without_a_row(slot.workload) + ": " + why_no_shared_row(panel)
                                    : brief_policy(panel, panel.row) + (is_stale ? " (stale)" : ""));
  return cells;
}

std::string result_in_words(const Decision* found) {
  if (found == nullptr) {
    return "not measured";
  }
  return found->is_row ? fmt::format("{:.3f}x", compare(found->comparison).score) : "regresses: " + found->reason;
}

nlohmann::json result_json(const Seat& seat, const std::string& policy, const SetupsAtHand& at_hand) {
  if (seat.on(policy) == nullptr) {
    return nullptr;
  }
  const Decision& decision = *seat.on(policy);
  nlohmann::json result = staleness_json(*seat.measured.at(policy), at_hand);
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

std::string command_for(const Slot& slot) {
  return fmt::format("On that card, import these results and run `primtune --confirm-only` with {} {} (--{} DIR)",
                     slot.arch.library_name(), series_name(slot.series), lower(slot.arch.library_name()));
}

std::string outdone_note(const Panels& panels) {
  std::vector<Slot> slots;
  for (const auto& [slot, panel] : panels) {
    if (panel.is_outdone) {
      slots.push_back(slot);
    }
  }
  return slots.empty()
             ? ""
             : fmt::format("{} native row(s) are left out of the headers, since the plain row is faster ({}). "
                           "`primtune --native` chooses their classes again.\n",
                           slots.size(), some_workloads(slots));
}

} // namespace

std::string shared_rows_table(const Panels& panels, const SetupsAtHand& at_hand) {
  std::map<std::string, std::set<std::string>> cards;
  for (const auto& [slot, panel] : panels) {
    for (const auto& [card, seat] : panel.seats) {
      cards[target_of(slot)].insert(card);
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
    for (const auto& [slot, panel] : panels) {
      if (target_of(slot) == target) {
        rows.push_back(shared_row(slot, panel, models, has_stale_row(panel, at_hand)));
      }
    }
    text += fmt::format("\n{}, the architecture's rows, which the headers hold; each card's own best is above\n{}",
                        target, format_table(rows));
  }
  return text;
}

std::string candidates_detail(const Panels& panels) {
  std::string text;
  for (const auto& [slot, panel] : panels) {
    if (panel.seats.size() < 2) {
      continue;
    }
    text += fmt::format("{} {} on {}, all cards\n  row         {}\n", slot.workload, slot.form, target_of(slot),
                        panel.row.empty() ? without_a_row(slot.workload) + ": " + printable(why_no_shared_row(panel))
                                          : panel.row);
    for (const std::string& policy : panel.candidates()) {
      text += fmt::format("  candidate   {}\n", policy);
      std::vector<Strings> rows;
      for (const auto& [card, seat] : panel.seats) {
        const bool is_own = std::ranges::count(panel.best_on(policy), card) != 0;
        rows.push_back({"    " + card, result_in_words(seat.on(policy)) + (is_own ? ", its own best" : "")});
      }
      text += format_table(rows);
    }
    text += "\n";
  }
  return text;
}

std::string card_notes(const Panels& shown, const Panels& all) {
  std::map<Arch, std::set<std::string>> cards;
  for (const auto& [slot, panel] : all) {
    for (const auto& [card, seat] : panel.seats) {
      cards[slot.arch].insert(card);
    }
  }
  std::map<std::tuple<std::string, std::string, std::string>, std::vector<Slot>> gaps; // by target, card and kind
  for (const auto& [slot, panel] : shown) {
    for (const std::string& card : panel.awaited()) {
      const char* kind = panel.row.empty() ? "form(s) keep stock until another card's winner is measured on"
                                           : "form(s) may get a better row once another card's winner is measured on";
      gaps[{target_of(slot), card, kind}].push_back(slot);
    }
    for (const std::string& card : cards.at(slot.arch)) {
      if (!panel.row.empty() && !panel.seats.contains(card)) {
        gaps[{target_of(slot), card, "row(s) apply, but were never measured on"}].push_back(slot);
      }
    }
  }
  std::string text;
  for (const auto& [key, slots] : gaps) {
    const auto& [target, card, kind] = key;
    text += fmt::format("{}: {} {} {} ({}). {}.\n", target, slots.size(), kind, printable(card), some_workloads(slots),
                        command_for(slots.front()));
  }
  text += text.empty() ? "" : "For one model alone, `primtune generate --card NAME` needs no other card.\n";
  return text + outdone_note(shown);
}

nlohmann::json rows_json(const Panels& panels, const SetupsAtHand& at_hand) {
  nlohmann::json rows = nlohmann::json::array();
  for (const auto& [slot, panel] : panels) {
    nlohmann::json candidates = nlohmann::json::array();
    for (const std::string& policy : panel.candidates()) {
      nlohmann::json results;
      for (const auto& [card, seat] : panel.seats) {
        results[card] = result_json(seat, policy, at_hand);
      }
      candidates.push_back({{"policy", policy},
                            {"is_row", policy == panel.row},
                            {"best_on", panel.best_on(policy)},
                            {"cards", results}});
    }
    Strings cards;
    std::ranges::transform(panel.seats, std::back_inserter(cards), [](const auto& entry) { return entry.first; });
    rows.push_back({{"workload", slot.workload},
                    {"form", slot.form},
                    {"arch", slot.arch.name()},
                    {lower(slot.arch.library_name()), series_name(slot.series)},
                    {"cards", cards},
                    {"is_row", !panel.row.empty()},
                    {"policy", panel.row},
                    {"score", panel.row.empty() ? nullptr : nlohmann::json(panel.score(panel.row))},
                    {"is_stale", has_stale_row(panel, at_hand)},
                    {"awaits", panel.awaited()},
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
