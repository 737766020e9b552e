#include "report/page/workload_section.hpp"

#include "report/page/heat_map.hpp"
#include "report/page/overview.hpp"
#include "report/page/rejections.hpp"
#include "report/page/size_curves.hpp"
#include "report/page/timeline.hpp"

#include <fmt/chrono.h>

#include <ctime>

namespace primtune::page {
namespace {

Html note(const Html& contents) { return markup("<p class=\"note\">{}</p>\n", contents); }

Html policy_line(const Evidence& evidence, std::string_view role, const std::string& policy) {
  return policy.empty() ? Html()
                        : markup(R"(<div><span class="role">{}</span> <code title="{}">{}</code></div>)", role, policy,
                                 evidence.brief(policy));
}

Html result_row(const Evidence& evidence, const FormResult& result) {
  const Decision& decision = result.decision;
  Html score = markup("<b>stock stays</b>");
  Html worst;
  if (decision.is_row && result.comparison) {
    const Comparison& comparison = *result.comparison;
    score = markup(R"(<b>{:.3f}×</b> <span class="quiet">{:.3f} to {:.3f}</span>)", comparison.score, comparison.low,
                   comparison.high);
    worst = markup(R"(<span class="quiet narrow">worst </span>{:.2f}× <span class="quiet">at {}</span>)",
                   comparison.worst_cell().speedup, comparison.worst_cell().cell.name());
  }
  Html policies = policy_line(evidence, decision.is_row ? "row" : "tried", decision.policy);
  const FormResult* first = &evidence.form_results.front();
  if (decision.stock_policy != first->decision.stock_policy) {
    policies += policy_line(evidence, "stock", decision.stock_policy);
  }
  policies += decision.reason.empty() ? Html() : markup(R"(<div class="reason">{}</div>)", decision.reason);
  if (result.overruled_by) {
    policies += markup(R"(<div class="reason">The headers {}.</div>)",
                       std::string(result.overruled_by->empty()
                                       ? "keep stock: no policy is known to suit every card of this architecture"
                                       : "hold the best policy for all cards of this architecture"));
    policies += policy_line(evidence, "all", *result.overruled_by);
  }
  return markup("<tr><th scope=\"row\">{}</th><td>{}</td><td>{}</td><td>{}</td></tr>\n", decision.form, score, worst,
                policies);
}

Html results_table(const Evidence& evidence) {
  if (evidence.form_results.empty()) {
    return note(markup("Nothing is decided yet: its tuning did not finish."));
  }
  Html rows;
  for (const FormResult& result : evidence.form_results) {
    rows += result_row(evidence, result);
  }
  const Html stock = policy_line(evidence, "stock", evidence.form_results.front().decision.stock_policy);
  return from_template("form_results.html", {{"ROWS", rows}, {"STOCK", stock}});
}

Html search_figures(const Evidence& evidence, const Html& searched_elsewhere) {
  if (evidence.was_searched()) {
    return markup("<div class=\"search\">\n{}{}</div>\n", heat_map_figure(evidence), timeline_figure(evidence));
  }
  return note(
      markup("These results hold no search for this decision, so there is no heat map and no progress to show. {}",
             searched_elsewhere));
}

std::string utc_time(std::int64_t time_ms) {
  const std::time_t seconds = time_ms / 1000;
  std::tm parts{};
  return gmtime_r(&seconds, &parts) == nullptr ? "unknown" : fmt::format("{:%Y-%m-%d %H:%M} UTC", parts);
}

Html provenance_list(const Evidence& evidence, const Provenance& source) {
  const auto fact = [](std::string_view name, const std::string& value) {
    return markup("<div><dt>{}</dt><dd>{}</dd></div>", name, value);
  };
  Html facts = fact("Card", fmt::format("{}, {}", source.card, source.arch.name()));
  facts += fact("Library", fmt::format("{} {}", source.arch.library_name(), source.library.name()));
  facts += fact("Compiler", source.compiler);
  facts += fact("Driver", source.driver);
  const Decision* newest = nullptr;
  Strings forms;
  for (const FormResult& result : evidence.form_results) {
    if (result.provenance == source) {
      forms.push_back(result.decision.form);
      newest = newest == nullptr || result.decision.time_ms > newest->time_ms ? &result.decision : newest;
    }
  }
  if (newest != nullptr) {
    const bool has_all = forms.size() == evidence.form_results.size();
    facts += fact("Decided", utc_time(newest->time_ms) + (has_all ? "" : ": " + join(forms, ", ")));
    facts += fact("Search", name_of(newest->origin));
    if (newest->copy_rate > 0) {
      facts += fact("Copy rate", fmt::format("{:.0f} GB/s", static_cast<double>(newest->copy_rate) / 1e9));
    }
  }
  facts += fact("Protocol", std::to_string(source.protocol));
  facts += fact("Library hash", source.library_hash);
  facts += fact("Kernel hash", source.kernel_hash);
  facts += fact("UUID", source.uuid);
  return markup("<dl class=\"provenance\">{}</dl>\n", facts);
}

} // namespace

Html workload_section(const Evidence& evidence, const std::string& setup_id, const std::string& setup_name,
                      const Html& searched_elsewhere) {
  Html provenance;
  for (const Provenance& source : evidence.sources) {
    provenance += provenance_list(evidence, source);
  }
  if (evidence.left_out > 0) {
    provenance += note(markup("Left out: {} with another compiler, library, kernel source, protocol, signedness or "
                              "set of cells.",
                              counted(evidence.left_out, "trial", "trials")));
  }
  return from_template("workload.html", {{"ANCHOR", Html::text(anchor_of(setup_id, evidence))},
                                         {"NAME", Html::text(evidence.name())},
                                         {"SETUP_ID", Html::text(setup_id)},
                                         {"SETUP", Html::text(setup_name)},
                                         {"FORM_RESULTS", results_table(evidence)},
                                         {"SEARCH", search_figures(evidence, searched_elsewhere)},
                                         {"SIZES", size_curves_figure(evidence)},
                                         {"REJECTIONS", rejections_section(evidence)},
                                         {"PROVENANCE", provenance}});
}

} // namespace primtune::page
