#include "report/page/timeline.hpp"

#include "report/page/plot.hpp"

#include <cmath>

namespace primtune::page {
namespace {

// Far longer than a workload waits for its turn within a run.
constexpr double pause_seconds = 600;

double score_at(const Timeline::Point& point) { return point.trial->score; }

Plot plot_for(const Timeline& timeline) {
  std::vector<double> scores = mapped(timeline.points, score_at);
  std::ranges::sort(scores);
  // The contest is among the best, and a few very slow policies would squeeze them together.
  const double low = std::max(scores[scores.size() / 20], 0.8 * std::min(1.0, scores.back()));
  return {time_scale(timeline.points.back().seconds), padded_speedup_scale(low, scores.back()), 460, 220};
}

std::string_view glyph_of(Stage stage) {
  switch (stage) {
  case Stage::screen:
    return "m-2 0a2 2 0 1 0 4 0a2 2 0 1 0-4 0";
  case Stage::sweep:
    return "m-2.5 0h5m-2.5-2.5v5";
  case Stage::race:
    return "m0-5l5 5l-5 5l-5-5z";
  default:
    return "m-4-4h8v8h-8z";
  }
}

// Marks that fall on the same spot are drawn once, which bounds the size of the chart however long the search.
Html point_marks(const Timeline& timeline, const Plot& plot) {
  constexpr std::string_view arrowhead = "m-3-5h6l-3 5z";
  std::set<std::tuple<Stage, long, long>> taken;
  std::map<std::string, Html> crowds;
  Html leaders;
  for (const auto& [seconds, trial] : timeline.points) {
    const double x = plot.x(seconds);
    const double y = plot.y(trial->score);
    if (!taken.emplace(trial->stage, std::lround(x / 2), std::lround(y / 2)).second) {
      continue;
    }
    const bool is_below = trial->score < plot.up.low;
    const Html mark = markup("M{:.1f} {:.1f}{}", x, y, is_below ? arrowhead : glyph_of(trial->stage));
    if (is_below || trial->stage == Stage::screen || trial->stage == Stage::sweep) {
      crowds[is_below ? "below" : name_of(trial->stage)] += mark;
    } else {
      leaders += markup(R"(<path class="{0}" d="{1}"><title>{0}: {2:.3f}×, {3}</title></path>)", name_of(trial->stage),
                        mark, trial->score, trial->policy);
    }
  }
  Html marks;
  for (const auto& [kind, path] : crowds) {
    marks += markup(R"(<path class="{}" d="{}"/>)", kind, path);
  }
  return marks += leaders;
}

Html line_marks(const Timeline& timeline, const Plot& plot) {
  Html pauses;
  for (const double seconds : timeline.pauses) {
    pauses += markup("M{:.1f} {:g}V{:g}", plot.x(seconds), plot.y(plot.up.low), plot.y(plot.up.high));
  }
  Html steps;
  for (const auto& [seconds, trial] : timeline.records) {
    steps += steps.empty() ? markup("M{:.1f} {:.1f}", plot.x(seconds), plot.y(trial->score))
                           : markup("H{:.1f}V{:.1f}", plot.x(seconds), plot.y(trial->score));
  }
  steps += steps.empty() ? Html() : markup("H{:.1f}", plot.x(timeline.points.back().seconds));
  return markup(R"(<path class="pause" d="{}"/><path class="record" d="{}"/>)", pauses, steps);
}

Html timeline_legend(const Timeline& timeline, const Plot& plot) {
  const auto key = [](const std::string& kind, std::string_view path, const std::string& meaning) {
    return markup(R"(<span><svg class="key" viewBox="-8 -8 16 16"><path class="{}" d="M0 0{}"/></svg>{}</span>)", kind,
                  path, meaning);
  };
  std::map<Stage, std::size_t> counts;
  bool has_any_below = false;
  for (const auto& [seconds, trial] : timeline.points) {
    ++counts[trial->stage];
    has_any_below = has_any_below || trial->score < plot.up.low;
  }
  Html legend;
  for (const auto& [stage, count] : counts) {
    legend += key(name_of(stage), glyph_of(stage), fmt::format("{} ({})", name_of(stage), count));
  }
  if (!timeline.records.empty()) {
    legend += key("record", "m-8 0h16", fmt::format("best {} so far", name_of(timeline.records.front().trial->stage)));
  }
  legend += has_any_below ? key("below", "m-3-2h6l-3 5z", "below the scale") : Html();
  return legend += timeline.pauses.empty() ? Html() : key("pause", "m0-8v16", "a pause, left out");
}

} // namespace

Timeline timeline_of(const Evidence& evidence) {
  Timeline timeline;
  const auto first = std::ranges::find_if(evidence.trials, is_search, &Trial::stage);
  if (first == evidence.trials.end()) {
    return timeline;
  }
  double seconds = 0;
  auto last_ms = static_cast<double>(evidence.trials.front().time_ms);
  for (const Trial& trial : evidence.trials) {
    const double gap = (static_cast<double>(trial.time_ms) - last_ms) / 1000;
    last_ms = static_cast<double>(trial.time_ms);
    if (gap > pause_seconds) {
      timeline.pauses.push_back(seconds);
    } else {
      seconds += gap;
    }
    if (has_score(trial) && trial.form == first->form && trial.stage != Stage::against_row) {
      timeline.points.push_back({seconds, &trial});
    }
  }
  const bool has_screens =
      std::ranges::any_of(timeline.points, [](const auto& point) { return point.trial->stage == Stage::screen; });
  for (const Timeline::Point& point : timeline.points) {
    if (point.trial->stage == (has_screens ? Stage::screen : Stage::sweep) &&
        (timeline.records.empty() || score_at(point) > score_at(timeline.records.back()))) {
      timeline.records.push_back(point);
    }
  }
  return timeline;
}

Html timeline_figure(const Evidence& evidence) {
  const Timeline timeline = timeline_of(evidence);
  if (timeline.points.empty()) {
    return {};
  }
  const Plot plot = plot_for(timeline);
  const std::string description =
      fmt::format("{} over {:.0f} seconds; the best scored {:.3f}×", counted(timeline.points.size(), "trial", "trials"),
                  timeline.points.back().seconds, score_at(std::ranges::max(timeline.points, {}, score_at)));
  const Html marks = markup("{}{}", line_marks(timeline, plot), point_marks(timeline, plot));
  return from_template("timeline.html", {{"PLOT", plot.draw(description, "time since the first trial", marks)},
                                         {"LEGEND", timeline_legend(timeline, plot)}});
}

} // namespace primtune::page
