#include "report/winners.hpp"

#include "base/table.hpp"
#include "model/json.hpp"
#include "model/panel.hpp"
#include "model/row.hpp"
#include "report/cards.hpp"
#include "search/comparison.hpp"

#include <cmath>

namespace primtune {
namespace {

std::string heading_of(const Provenance& provenance) {
  return printable(fmt::format("{}, {} {}, {}", provenance.arch.name(), provenance.arch.library_name(),
                               provenance.library.name(), provenance.card));
}

// Of the policy that is in force: the row's, or stock's. Where a plain row may be, this decision does not know.
std::optional<double> copy_share(const Workload& workload, const Decision& decision) {
  if (decision.comparison.empty() || decision.copy_rate == 0 || (!decision.is_row && workload.opt_in != nullptr)) {
    return std::nullopt;
  }
  return compare(decision.comparison).top_rate(decision.is_row) / static_cast<double>(decision.copy_rate);
}

bool was_cut(const Workload& workload, const Decision& decision) {
  return decision.definition.empty() && !decision.comparison.empty() &&
         decision.comparison.back().cell.items < uncut_size(workload);
}

struct OwnDecision {
  const Call* call;
  const Sourced<Decision>* sourced;
};

// Each card's own decisions. The suites' workloads in their order, then the others by name; forms in the library's
// order.
std::vector<OwnDecision> in_suite_order(const Selections& selections) {
  std::vector<OwnDecision> decisions;
  for (const auto& [key, selection] : selections) {
    for (const auto& [card, results] : selection.cards) {
      decisions.push_back({&selection.call, results.own});
    }
  }
  std::ranges::stable_sort(decisions, {}, [&](const OwnDecision& each) {
    const Workload& workload = each.call->workload;
    return std::tuple(build_words(workload), place_in_suites(workload), each.sourced->record.workload,
                      each.call->form.index);
  });
  return decisions;
}

Strings table_row(const Workload& workload, const Sourced<Decision>& sourced, const SetupsAtHand& at_hand) {
  const auto& [provenance, decision] = sourced;
  const auto share = copy_share(workload, decision);
  const std::string share_text = share ? fmt::format("{:.0f}%", 100 * *share) : "";
  if (!decision.is_row) {
    return {decision.workload, decision.form, "", "", share_text, without_a_row(workload) + ": " + decision.reason};
  }
  const Comparison comparison = compare(decision.comparison);
  const CellComparison& worst = comparison.worst_cell();
  return {decision.workload,
          decision.form,
          fmt::format("{:.3f}x", comparison.score),
          fmt::format("{:.2f}x {}", worst.speedup, worst.cell.name()),
          share_text,
          brief_row(workload, parse_row(workload, decision.policy)) +
              (was_cut(workload, decision) ? " (cells cut to fit memory)" : "") +
              (decision.reason.empty() ? "" : " (" + printable(decision.reason) + ")") +
              (staleness_of(sourced, at_hand).changes.empty() ? "" : " (stale)")};
}

std::string cells_table(const Decision& decision) {
  std::vector<Strings> rows{{"  cell", "weight", "stock us", "its us", "speed-up", "GB/s"}};
  for (const CellComparison& cell : compare(decision.comparison).cells) {
    rows.push_back({"  " + cell.cell.name(), std::to_string(cell.cell.weight),
                    fmt::format("{:.1f}", cell.baseline_ns / 1000), fmt::format("{:.1f}", cell.challenger_ns() / 1000),
                    fmt::format("{:.3f}x", cell.speedup),
                    cell.bytes == 0 ? "-" : fmt::format("{:.0f}", cell.bytes / cell.challenger_ns())});
  }
  return format_table(rows);
}

std::string trials_summary(const std::vector<Sourced<Trial>>& trials) {
  std::map<std::string, std::map<Outcome, int>> counts;
  std::string faults;
  for (const auto& [provenance, trial] : trials) {
    ++counts[heading_of(provenance)][trial.outcome];
    if (trial.is_fault()) {
      faults +=
          printable(fmt::format("  {}: {}: {}", trial.policy, name_of(trial.outcome), first_lines(trial.detail, 1))) +
          "\n";
    }
  }
  std::string text;
  for (const auto& [heading, outcomes] : counts) {
    Strings parts;
    for (const auto& [outcome, count] : outcomes) {
      parts.push_back(fmt::format("{} {}", count, name_of(outcome)));
    }
    text += fmt::format("trials on {}: {}\n", heading, join(parts, ", "));
  }
  return text + faults;
}

nlohmann::json comparison_json(const Decision& decision) {
  if (decision.comparison.empty()) {
    return nullptr;
  }
  const Comparison comparison = compare(decision.comparison);
  nlohmann::json cells = nlohmann::json::array();
  for (const CellComparison& cell : comparison.cells) {
    cells.push_back({{"items", cell.cell.items},
                     {"max_run", cell.cell.max_run},
                     {"name", cell.cell.name()},
                     {"weight", cell.cell.weight},
                     {"stock_ns", std::round(cell.baseline_ns)},
                     {"policy_ns", std::round(cell.challenger_ns())},
                     {"speedup", cell.speedup}});
  }
  return {{"score", comparison.score},
          {"interval", {comparison.low, comparison.high}},
          {"worst_cell", comparison.worst_cell().cell.name()},
          {"worst_speedup", comparison.worst_cell().speedup},
          {"cells", cells}};
}

} // namespace

std::string winners_table(const Selections& selections, const SetupsAtHand& at_hand) {
  std::map<std::string, std::vector<Strings>> tables;
  for (const auto& [call, sourced] : in_suite_order(selections)) {
    const std::vector<Strings> heading{{"workload", "form", "score", "worst cell", "of copy", "policy"}};
    tables.try_emplace(heading_of(sourced->provenance) + build_words(call->workload), heading)
        .first->second.push_back(table_row(call->workload, *sourced, at_hand));
  }
  Strings parts;
  for (const auto& [heading, rows] : tables) {
    parts.push_back(heading + "\n" + format_table(rows));
  }
  return join(parts, "\n") + shared_rows_table(selections, at_hand);
}

std::string winners_detail(const Selections& selections, const SetupsAtHand& at_hand,
                           const std::vector<Sourced<Trial>>& trials) {
  std::string text;
  for (const auto& [call, sourced] : in_suite_order(selections)) {
    const auto& [provenance, decision] = *sourced;
    text += fmt::format("{} {} on {} ({})\n", decision.workload, decision.form, heading_of(provenance),
                        printable(provenance.compiler));
    const std::optional<OwnCall>& own = call->workload.custom->own_call;
    text += own ? fmt::format("  call        {}\n", own->title)
                : fmt::format("  stock       {}\n", printable(decision.stock_policy));
    if (decision.is_row) {
      const Comparison comparison = compare(decision.comparison);
      text += fmt::format("  row         {}\n  score       {:.3f}x (95% interval {:.3f} to {:.3f})\n", decision.policy,
                          comparison.score, comparison.low, comparison.high);
      text += decision.reason.empty() ? "" : fmt::format("  note        {}\n", printable(decision.reason));
    } else {
      text += decision.policy.empty() ? "" : fmt::format("  challenger  {}\n", decision.policy);
      text += fmt::format("  {} stays {}\n", without_a_row(call->workload), printable(decision.reason));
    }
    for (const auto& [field, was, now] : staleness_of(*sourced, at_hand).changes) {
      text += fmt::format("  stale       {} was {} and is {}\n", field, printable(was), printable(now));
    }
    text += (decision.comparison.empty() ? "" : cells_table(decision)) + "\n";
  }
  return text + candidates_detail(selections) + trials_summary(trials);
}

std::string winners_json(const Selections& selections, const SetupsAtHand& at_hand) {
  nlohmann::json list = nlohmann::json::array();
  for (const auto& [call, sourced] : in_suite_order(selections)) {
    const auto& [provenance, decision] = *sourced;
    const auto share = copy_share(call->workload, decision);
    list.push_back({{"workload", decision.workload},
                    {"form", decision.form},
                    {"arch", provenance.arch.name()},
                    {lower(provenance.arch.library_name()), provenance.library.name()},
                    {"card", provenance.card},
                    {"compiler", provenance.compiler},
                    {"is_row", decision.is_row},
                    {"policy", decision.policy},
                    {"stock_policy", decision.stock_policy},
                    {"reason", decision.reason},
                    {"copy_share", share ? nlohmann::json(*share) : nullptr},
                    {"comparison", comparison_json(decision)}});
    list.back().update(staleness_json(*sourced, at_hand));
  }
  return dump({{"decisions", list}, {"rows", rows_json(selections, at_hand)}}, 2) + "\n";
}

} // namespace primtune
