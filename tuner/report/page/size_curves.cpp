#include "report/page/size_curves.hpp"

#include "report/page/plot.hpp"

#include <cmath>
#include <limits>

namespace primtune::page {
namespace {

struct Panel {
  const Decision* decision;
  std::vector<SizePoint> points;
};

Plot plot_for(const std::vector<Panel>& panels) {
  // An interval from a few samples can be so wide that it would flatten every curve. It is cut off.
  constexpr double widest = 1.05;
  std::uint64_t smallest = std::numeric_limits<std::uint64_t>::max();
  std::uint64_t largest = 0;
  double low = 1;
  double high = 1;
  for (const Panel& panel : panels) {
    for (const SizePoint& point : panel.points) {
      smallest = std::min(smallest, point.measured.cell.items);
      largest = std::max(largest, point.measured.cell.items);
      low = std::min(low, std::max(point.low, point.measured.speedup / widest));
      high = std::max(high, std::min(point.high, point.measured.speedup * widest));
    }
  }
  return {size_scale(smallest, largest), padded_speedup_scale(low, high), 360, 210};
}

std::string interval_text(const SizePoint& point) {
  return point.low < point.high ? fmt::format("{:.3f} to {:.3f}", point.low, point.high) : "none";
}

Html draw_panel(const Panel& panel, const Plot& plot, const ShapeNotation* notation) {
  Html line;
  Html intervals;
  Html dots;
  for (const SizePoint& point : panel.points) {
    const Cell& cell = point.measured.cell;
    const double x = plot.x(std::log2(static_cast<double>(cell.items)));
    const double y = plot.y(point.measured.speedup);
    line += markup("{:.1f},{:.1f} ", x, y);
    intervals += markup("M{:.1f} {:.1f}V{:.1f}", x, plot.y(point.low), plot.y(point.high));
    dots += markup(R"(<circle class="{}" cx="{:.1f}" cy="{:.1f}" r="{}"><title>{}: {:.3f}× ({})</title></circle>)",
                   cell.weight > 0 ? "scored" : "watched", x, y, cell.weight > 0 ? 3.6 : 2.2, cell.name(),
                   point.measured.speedup, interval_text(point));
  }
  std::string title = panel.decision->form;
  const Cell& first = panel.points.front().measured.cell;
  title += first.has_shape() && notation != nullptr ? ", " + notation->title(first) : "";
  title += first.condition.empty() ? "" : ", " + first.condition;
  title += panel.decision->is_row ? "" : ": rejected";
  const Html marks = markup(R"(<path class="interval" d="{}"/><polyline points="{}"/>{})", intervals, line, dots);
  return markup("<div class=\"{}\"><h5>{}</h5>{}</div>\n", panel.decision->is_row ? "row" : "challenger", title,
                plot.draw("Speed-up against size for " + title, "items", marks));
}

Html cell_rows(const Panel& panel) {
  Html rows;
  for (const SizePoint& point : panel.points) {
    const CellComparison& measured = point.measured;
    rows += markup("<tr><td>{}<td>{}<td>{}<td>{:.1f}<td>{:.1f}<td>{:.3f}×<td>{}\n", panel.decision->form,
                   measured.cell.name(), measured.cell.weight, measured.baseline_ns / 1000,
                   measured.challenger_ns() / 1000, measured.speedup, interval_text(point));
  }
  return rows;
}

} // namespace

SizeCurves size_curves_of(const Samples& samples) {
  SizeCurves curves;
  for (const CellSamples& cell : samples) {
    // The interval of a score that has only this cell in it is the cell's own.
    Samples alone{cell};
    alone.front().cell.weight = 1;
    Comparison comparison = compare(alone);
    comparison.cells.front().cell = cell.cell;
    curves[{cell.cell.stored_runs(), cell.cell.max_run}].push_back(
        {comparison.cells.front(), comparison.low, comparison.high});
  }
  for (auto& [shape, points] : curves) {
    std::ranges::stable_sort(points, {}, [](const SizePoint& point) { return point.measured.cell.items; });
  }
  return curves;
}

Html size_curves_figure(const Evidence& evidence) {
  std::vector<Panel> panels;
  for (const FormResult& result : evidence.form_results) {
    for (auto& [shape, points] : size_curves_of(result.decision.comparison)) {
      panels.push_back({&result.decision, std::move(points)});
    }
  }
  if (panels.empty()) {
    return {};
  }
  const Plot plot = plot_for(panels);
  Html drawn;
  Html rows;
  for (const Panel& panel : panels) {
    drawn += draw_panel(panel, plot, evidence.workload.operation->inputs.notation);
    rows += cell_rows(panel);
  }
  const Html layout = Html::text(panels.size() == 4 ? "four" : "");
  return from_template("size_curves.html", {{"LAYOUT", layout}, {"PANELS", drawn}, {"CELLS", rows}});
}

} // namespace primtune::page
