#include "page/page.hpp"

#include "page/overview.hpp"
#include "page/workload_section.hpp"

#include <algorithm>

namespace primtune::page {
namespace {

std::string setup_id(std::size_t index) { return fmt::format("s{}", index + 1); }

std::string setup_name(const Setup& setup) {
  return fmt::format("{} · {} · {}", setup.card, setup.arch.name(), setup.library);
}

// A row that was only confirmed on this version of the library was usually found on another.
Html link_to_search(const std::vector<Setup>& setups, const Setup& here, const Evidence& evidence) {
  for (std::size_t i = 0; i < setups.size(); ++i) {
    const Setup& other = setups[i];
    const auto found = std::ranges::find(other.workloads, evidence.name(), &Evidence::name);
    if (other.arch == here.arch && other.card == here.card && found != other.workloads.end() && found->was_searched()) {
      return markup(R"(There is <a href="#{}">one on {}</a>.)", anchor_of(setup_id(i), *found), other.library);
    }
  }
  return {};
}

Html setup_card(const Setup& setup, const std::string& id) {
  const Totals totals = totals_of(setup);
  return from_template(
      "setup_card.html",
      {{"ID", Html::text(id)},
       {"CARD", Html::text(setup.card)},
       {"TARGET", markup("{} · {}", setup.arch.name(), setup.library)},
       {"SPEEDUP", totals.speedup ? markup("{:.3f}×", *totals.speedup) : markup("undecided")},
       {"COUNTS", markup("{} · {} in {} · {}", counted(setup.workloads.size(), "workload", "workloads"),
                         counted(totals.rows, "row", "rows"), counted(totals.forms, "form", "forms"),
                         counted(totals.trials, "trial", "trials"))}});
}

Html setup_section(const std::vector<Setup>& setups, std::size_t index) {
  const Setup& setup = setups[index];
  const std::string id = setup_id(index);
  Html workloads;
  for (const Evidence& evidence : setup.workloads) {
    workloads += workload_section(evidence, id, setup_name(setup), link_to_search(setups, setup, evidence));
  }
  return from_template("setup.html", {{"ID", Html::text(id)},
                                      {"NAME", Html::text(setup_name(setup))},
                                      {"OVERVIEW", overview_table(setup, id)},
                                      {"WORKLOADS", workloads}});
}

} // namespace

std::string report_page(const std::vector<Setup>& setups) {
  Html cards;
  Html sections;
  for (std::size_t i = 0; i < setups.size(); ++i) {
    cards += setup_card(setups[i], setup_id(i));
    sections += setup_section(setups, i);
  }
  const Html body = setups.empty() ? from_template("empty.html", {})
                                   : from_template("contents.html", {{"CARDS", cards}, {"SETUPS", sections}});
  return from_template("page.html", {{"STYLE", style_sheets()}, {"BODY", body}}).source();
}

} // namespace primtune::page
