#include "report/page/rejections.hpp"

namespace primtune::page {
namespace {

// A trial is of a policy alone, and a decision may give that a crossover.
bool is_trial_of(const Decision& decision, const Trial& trial) {
  return decision.policy == trial.policy || decision.policy.starts_with(trial.policy + " from");
}

constexpr std::size_t rejections_in_view = 5;
constexpr std::size_t most_rejections = 200;
constexpr std::size_t longest_detail = 2000;

// A failure at any stage is the reason, however well the policy did at another.
auto reach_of(const Trial& trial) {
  return std::pair(trial.outcome != Outcome::measured, trial.stage == Stage::sweep ? Stage::stock : trial.stage);
}

// What the row scored at this stage: a race has another build and other cells than a confirmation.
std::optional<double> score_of_row(const Evidence& evidence, const FormResult& result, Stage stage) {
  const Decision& row = result.decision;
  if (!row.is_row) {
    return std::nullopt;
  }
  if (stage == Stage::confirm) {
    return result.speedup();
  }
  const auto found = std::ranges::find_if(evidence.trials, [&](const Trial& trial) {
    return trial.stage == stage && trial.form == row.form && is_trial_of(row, trial) && has_score(trial);
  });
  return found == evidence.trials.end() ? std::nullopt : std::optional(found->score);
}

// Only a decision stores its reason. For other policies it is worked out again, with the default limit on a slow cell.
std::string why_it_lost(const Evidence& evidence, const Trial& trial) {
  const FormResult* result = evidence.result_on(trial.form);
  if (trial.stage == Stage::against_row) {
    return fmt::format("{:.3f}x against the row that it challenged", trial.score);
  }
  if (result != nullptr && is_trial_of(result->decision, trial) && !result->decision.reason.empty()) {
    return result->decision.reason;
  }
  if (!trial.samples.empty()) {
    if (const auto why = objection(compare(trial.samples), default_max_regression)) {
      return *why;
    }
  } else if (trial.score <= 1) {
    return fmt::format("{:.3f}x, no faster than stock", trial.score);
  } else if (trial.slowdown > default_max_regression) {
    return fmt::format("{:.3f}x, but a cell is at least {:.1f}% slower", trial.score, 100 * trial.slowdown);
  }
  if (result == nullptr || trial.time_ms > result->decision.time_ms) {
    return fmt::format("{:.3f}x, and not decided yet", trial.score);
  }
  if (const auto row = score_of_row(evidence, *result, trial.stage); row && trial.score < *row) {
    return fmt::format("{:.3f}x, behind the row's {:.3f}x", trial.score, *row);
  }
  if (trial.stage == Stage::race) {
    return fmt::format("{:.3f}x, and not taken to confirmation", trial.score);
  }
  return fmt::format("{:.3f}x, and not chosen{}", trial.score,
                     trial.samples.empty() ? "; the samples that would say why are not in these results" : "");
}

std::string why_it_failed(const Trial& trial) {
  return trial.detail.size() > longest_detail ? trial.detail.substr(0, longest_detail) + "…" : trial.detail;
}

Html rejections_table(const Evidence& evidence, std::span<const Rejections::Entry> entries) {
  Html rows;
  for (const auto& [trial, why] : entries) {
    const Html outcome =
        trial->outcome == Outcome::measured
            ? Html()
            : markup(R"(<b class="{}">{}</b> )", trial->is_fault() ? "fault" : "pruned", name_of(trial->outcome));
    rows += markup("<tr><td><code title=\"{}\">{}</code><td>{} <span class=\"quiet\">{}</span><td>{}{}\n",
                   trial->policy, evidence.brief(trial->policy),
                   trial->stage == Stage::against_row ? "against the row" : name_of(trial->stage), trial->form, outcome,
                   why);
  }
  return from_template("rejections.html", {{"ROWS", rows}});
}

std::string tally_of(const Rejections& rejections) {
  std::map<Outcome, std::size_t> outcomes;
  for (const Rejections::Entry& entry : rejections.entries) {
    ++outcomes[entry.trial->outcome];
  }
  Strings parts;
  for (const auto& [outcome, count] : outcomes) {
    parts.push_back(
        fmt::format("{}: {}", outcome == Outcome::measured ? "lost a race or a final" : name_of(outcome), count));
  }
  if (rejections.no_faster > 0) {
    parts.push_back(fmt::format("screened no faster than stock: {}", rejections.no_faster));
  }
  if (rejections.outranked > 0) {
    parts.push_back(fmt::format("screened faster, but not raced: {}", rejections.outranked));
  }
  return parts.empty() ? "None is recorded." : join(parts, " · ");
}

} // namespace

Rejections rejections_of(const Evidence& evidence) {
  std::map<std::pair<std::string, std::string>, const Trial*> furthest;
  for (const Trial& trial : evidence.trials) {
    const FormResult* result = evidence.result_on(trial.form);
    const bool is_row = result != nullptr && result->decision.is_row && is_trial_of(result->decision, trial);
    if (!is_row && (trial.outcome != Outcome::measured || has_score(trial))) {
      const Trial*& kept = furthest[{trial.form, trial.policy}];
      kept = kept == nullptr || reach_of(trial) >= reach_of(*kept) ? &trial : kept;
    }
  }
  Rejections rejections;
  for (const auto& [variant, trial] : furthest) {
    if (trial->outcome != Outcome::measured) {
      rejections.entries.push_back({trial, why_it_failed(*trial)});
    } else if (trial->stage == Stage::screen || trial->stage == Stage::sweep) {
      ++(trial->score > 1 ? rejections.outranked : rejections.no_faster);
    } else {
      rejections.entries.push_back({trial, why_it_lost(evidence, *trial)});
    }
  }
  std::ranges::stable_sort(rejections.entries, std::greater(), [](const Rejections::Entry& entry) {
    const Trial& trial = *entry.trial;
    return std::tuple(trial.is_fault(), trial.outcome != Outcome::pruned, trial.stage, trial.score);
  });
  return rejections;
}

Html rejections_section(const Evidence& evidence) {
  const Rejections rejections = rejections_of(evidence);
  const std::span all(rejections.entries);
  const std::span listed = all.first(std::min(all.size(), most_rejections));
  const std::span in_view = all.size() <= rejections_in_view + 2 ? all : all.first(rejections_in_view);
  Html html = markup("<p class=\"tally\">{}</p>\n", tally_of(rejections));
  html += in_view.empty() ? Html() : rejections_table(evidence, in_view);
  if (listed.size() > in_view.size()) {
    const Html rest = listed.size() == all.size() ? Html()
                                                  : markup("<p>The other {} are in <code>primtune export</code>.</p>",
                                                           all.size() - listed.size());
    html += markup("<details><summary>{} more</summary>{}{}</details>\n", all.size() - in_view.size(),
                   rejections_table(evidence, listed.subspan(in_view.size())), rest);
  }
  return html;
}

} // namespace primtune::page
