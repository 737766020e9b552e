#include "report/page/overview.hpp"

#include "report/page/plot.hpp"

#include <cmath>

namespace primtune::page {
namespace {

std::size_t rows_in(const Evidence& evidence) {
  return static_cast<std::size_t>(
      std::ranges::count_if(evidence.form_results, [](const FormResult& result) { return result.decision.is_row; }));
}

struct BarScales {
  Scale speedup;
  Scale copy;
};

BarScales bar_scales(const Setup& setup) {
  double slowest = 1;
  double fastest = 1;
  double fullest = 1;
  for (const Evidence& evidence : setup.workloads) {
    if (const FormResult* lead = evidence.lead()) {
      slowest = std::min(slowest, lead->speedup());
      fastest = std::max(fastest, lead->speedup());
      const CopyShare share = copy_share_of(*lead).value_or(CopyShare{});
      fullest = std::max({fullest, share.stock, share.in_force});
    }
  }
  // With room for an interval beyond the longest bar.
  return {speedup_scale(slowest, 1 + (1.08 * (fastest - 1))), {0, fullest, {{0, "0"}, {0.5, "50%"}, {1, "100%"}}}};
}

// Bars are placed in percent, so they follow the width of their column while text keeps its size.
Html bar_axis(const Scale& scale) {
  Html labels;
  const std::size_t stride = scale.ticks.size() > 5 ? 2 : 1;
  for (std::size_t i = 0; i < scale.ticks.size(); i += stride) {
    const Tick& tick = scale.ticks[i];
    const bool is_end = i == 0 || i + stride >= scale.ticks.size();
    labels += markup(R"(<text class="{}" x="{:.1f}%" y="13">{}</text>)", is_end ? "end" : "inner",
                     100 * scale.share(tick.value), tick.label);
  }
  return markup(R"(<svg class="bar" aria-hidden="true">{}</svg>)", labels);
}

Html bar_cell(const Scale& scale, const Html& marks) {
  Html grid;
  for (const Tick& tick : scale.ticks) {
    grid += markup(R"(<line class="grid" x1="{0:.1f}%" x2="{0:.1f}%" y2="100%"/>)", 100 * scale.share(tick.value));
  }
  return markup(R"(<td class="bars"><svg class="bar" aria-hidden="true">{}{}</svg></td>)", grid, marks);
}

Html bar(const Scale& scale, std::string_view kind, double from, double to, int thickness) {
  return markup(R"(<rect class="{}" x="{:.2f}%" width="{:.2f}%" y="{}" height="{}"/>)", kind,
                100 * scale.share(std::min(from, to)), 100 * std::abs(scale.share(to) - scale.share(from)),
                12 - (thickness / 2), thickness);
}

Html speedup_cells(const FormResult* lead, const Scale& scale) {
  if (lead == nullptr || !lead->decision.is_row || !lead->comparison) {
    return markup(R"(<td class="number quiet">{}</td>{})", lead == nullptr ? "undecided" : "stock",
                  bar_cell(scale, {}));
  }
  const Comparison& comparison = *lead->comparison;
  const Html bars = markup("{}{}", bar(scale, "tuned", 1, comparison.score, 12),
                           bar(scale, "whisker", comparison.low, comparison.high, 2));
  return markup(R"(<td class="number" title="95% interval {:.3f} to {:.3f}">{:.3f}×</td>{})", comparison.low,
                comparison.high, comparison.score, bar_cell(scale, bars));
}

Html copy_cells(const FormResult* lead, const Scale& scale) {
  const std::optional<CopyShare> share = lead == nullptr ? std::nullopt : copy_share_of(*lead);
  if (!share) {
    return markup("<td></td>{}", bar_cell(scale, {}));
  }
  const Html bars = markup(R"({0}<line class="notch" x1="{1:.2f}%" x2="{1:.2f}%" y1="3" y2="21"/>)",
                           bar(scale, lead->decision.is_row ? "tuned" : "untuned", 0, share->in_force, 12),
                           100 * scale.share(share->stock));
  const Html before =
      lead->decision.is_row ? markup(R"(<span class="quiet wide">{:.0f} → </span>)", 100 * share->stock) : Html();
  return markup(R"(<td class="number">{}{:.0f}%</td>{})", before, 100 * share->in_force, bar_cell(scale, bars));
}

} // namespace

std::optional<CopyShare> copy_share_of(const FormResult& result) {
  if (!result.comparison || result.decision.copy_rate == 0) {
    return std::nullopt;
  }
  const auto copy_rate = static_cast<double>(result.decision.copy_rate);
  return CopyShare{result.comparison->top_rate(false) / copy_rate,
                   result.comparison->top_rate(result.decision.is_row) / copy_rate};
}

Totals totals_of(const Setup& setup) {
  Totals totals;
  double logs = 0;
  double decided = 0;
  for (const Evidence& evidence : setup.workloads) {
    totals.forms += evidence.form_results.size();
    totals.rows += rows_in(evidence);
    totals.trials += evidence.trials.size();
    decided += evidence.form_results.empty() ? 0 : 1;
    for (const FormResult& result : evidence.form_results) {
      logs += std::log(result.speedup()) / static_cast<double>(evidence.form_results.size());
    }
  }
  if (decided > 0) {
    totals.speedup = std::exp(logs / decided);
  }
  return totals;
}

std::string anchor_of(const std::string& setup_id, const Evidence& evidence) {
  return setup_id + "-" + evidence.name();
}

Html overview_table(const Setup& setup, const std::string& setup_id, bool has_sections) {
  const BarScales scales = bar_scales(setup);
  Html rows;
  for (const Evidence& evidence : setup.workloads) {
    const FormResult* lead = evidence.lead();
    const bool has_row = lead != nullptr && lead->decision.is_row;
    const std::string anchor = anchor_of(setup_id, evidence);
    rows += from_template(
        "overview_row.html",
        {{"NAME", has_sections ? markup(R"(<a href="#{}">{}</a>)", anchor, evidence.name())
                               : markup(R"(<span id="{}">{}</span>)", anchor, evidence.name())},
         {"SPEEDUP", speedup_cells(lead, scales.speedup)},
         {"COPY", copy_cells(lead, scales.copy)},
         {"ROWS", lead == nullptr ? Html() : markup("{} of {}", rows_in(evidence), evidence.form_results.size())},
         {"FORM", Html::text(lead == nullptr ? "" : lead->decision.form)},
         {"POLICY", Html::text(has_row ? evidence.brief(lead->decision.policy) : "")}});
  }
  return from_template(
      "overview.html",
      {{"SPEEDUP_AXIS", bar_axis(scales.speedup)}, {"COPY_AXIS", bar_axis(scales.copy)}, {"ROWS", rows}});
}

} // namespace primtune::page
