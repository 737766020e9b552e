#include "report/page/heat_map.hpp"

#include <cmath>

namespace primtune::page {
namespace {

long percent_gain(const Trial& trial) { return std::lround(100 * (trial.score - 1)); }

// Read from the text, because stock's policy may lie outside the space.
std::optional<Shape> shape_of(const std::string& policy) {
  std::optional<std::int64_t> threads;
  std::optional<std::int64_t> items;
  for (const std::string& part : split(policy, ' ')) {
    const std::string value = part.substr(part.find('=') + 1);
    if (part.starts_with("threads=")) {
      threads = parse_integer(value);
    } else if (part.starts_with("items=")) {
      items = parse_integer(value);
    }
  }
  return threads && items ? std::optional(Shape{*threads, *items}) : std::nullopt;
}

std::string stock_policy_of(const Evidence& evidence) {
  if (const FormResult* lead = evidence.lead(); lead != nullptr && !lead->decision.stock_policy.empty()) {
    return lead->decision.stock_policy;
  }
  const auto checked = std::ranges::find(evidence.trials, Stage::stock, &Trial::stage);
  return checked == evidence.trials.end() ? "" : checked->policy;
}

// A sweep's build is not the one that would ship, so it speaks for a shape only if no other does.
auto standing_of(const Trial& trial) {
  return std::tuple(has_score(trial), has_score(trial) && trial.stage == Stage::screen, trial.score, trial.outcome);
}

Html signed_percent(long percent) {
  return percent == 0 ? markup("0") : markup("{}{}", percent < 0 ? "−" : "+", std::abs(percent));
}

Html square_cell(const Evidence& evidence, const HeatMap& map, const Shape& shape) {
  Html badges = map.stock == shape ? markup(R"(<b class="stock">S</b>)") : Html();
  badges += map.winner == shape ? markup(R"(<b class="winner">W</b>)") : Html();
  const auto found = map.squares.find(shape);
  if (found == map.squares.end()) {
    return markup("<td>{}</td>", badges);
  }
  const Trial& best = *found->second.best;
  const std::string about = fmt::format("{}; {} of this shape", evidence.brief(best.policy),
                                        counted(found->second.trials, "trial", "trials"));
  if (!has_score(best)) {
    return markup(R"(<td class="failed" title="{}: {}">×{}</td>)", name_of(best.outcome), about, badges);
  }
  const long percent = percent_gain(best);
  return markup(R"(<td class="heat{}" title="{:.3f}× in a {}: {}">{}{}</td>)", map.level_of(percent), best.score,
                name_of(best.stage), about, signed_percent(percent), badges);
}

Html heat_legend(const HeatMap& map) {
  const int steps = static_cast<int>(usual_steps.size());
  Html legend;
  for (int level = -steps; level <= steps; ++level) {
    const HeatSteps& side = level < 0 ? usual_steps : map.gain_steps;
    const long least = level == 0 ? 0 : side.at(static_cast<std::size_t>(std::abs(level) - 1));
    legend += markup(R"(<span class="heat{}">{}</span>)", level, signed_percent(level < 0 ? -least : least));
  }
  return legend;
}

// The shape is spelt out, since its square may be scrolled out of view.
Html badge_key(const std::optional<Shape>& shape, std::string_view kind, std::string_view letter) {
  return shape
             ? markup(R"(<span><b class="{0}">{1}</b>{0}, {2}x{3}</span>)", kind, letter, shape->threads, shape->items)
             : Html();
}

} // namespace

HeatMap heat_map_of(const Evidence& evidence) {
  HeatMap map{.stock = shape_of(stock_policy_of(evidence))};
  if (const FormResult* lead = evidence.lead(); lead != nullptr && lead->decision.is_row) {
    map.winner = shape_of(lead->decision.policy);
  }
  for (const Trial& trial : evidence.trials) {
    const bool is_screening = trial.stage == Stage::screen || trial.stage == Stage::sweep;
    const std::optional<Shape> shape = shape_of(trial.policy);
    if (is_screening && shape && (has_score(trial) || trial.outcome != Outcome::measured)) {
      HeatMap::Square& square = map.squares[*shape];
      ++square.trials;
      if (square.best == nullptr || standing_of(trial) > standing_of(*square.best)) {
        square.best = &trial;
      }
    }
  }
  long best = 0;
  for (const auto& [shape, square] : map.squares) {
    best = std::max(best, has_score(*square.best) ? percent_gain(*square.best) : 0);
  }
  // Where most shapes are far ahead of stock, the usual steps would give them all one colour.
  if (best > usual_steps.back()) {
    map.gain_steps = {usual_steps.front(), best / 2, best * 3 / 4, best * 9 / 10};
  }
  return map;
}

int HeatMap::level_of(long percent) const {
  const HeatSteps& side = percent < 0 ? usual_steps : gain_steps;
  const auto steps = static_cast<int>(std::ranges::upper_bound(side, std::abs(percent)) - side.begin());
  return percent < 0 ? -steps : steps;
}

Html heat_map_figure(const Evidence& evidence) {
  const HeatMap map = heat_map_of(evidence);
  if (map.squares.empty()) {
    return {};
  }
  std::set<std::int64_t, std::greater<>> threads;
  std::set<std::int64_t> items;
  const auto include = [&](const std::optional<Shape>& shape) {
    if (shape) {
      threads.insert(shape->threads);
      items.insert(shape->items);
    }
  };
  include(map.stock);
  include(map.winner);
  std::ranges::for_each(map.squares, [&](const auto& square) { include(square.first); });

  Html columns;
  for (const std::int64_t count : items) {
    columns += markup(R"(<th scope="col">{}</th>)", count);
  }
  Html rows;
  for (const std::int64_t row : threads) {
    Html cells;
    for (const std::int64_t column : items) {
      cells += square_cell(evidence, map, {row, column});
    }
    rows += markup("<tr><th scope=\"row\">{}</th>{}</tr>\n", row, cells);
  }
  const Html badges = markup("{}{}", badge_key(map.stock, "stock", "S"), badge_key(map.winner, "winner", "W"));
  return from_template("heat_map.html",
                       {{"BADGES", badges}, {"ROWS", rows}, {"COLUMNS", columns}, {"LEGEND", heat_legend(map)}});
}

} // namespace primtune::page
