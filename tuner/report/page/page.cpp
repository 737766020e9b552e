#include "report/page/page.hpp"

#include "report/page/overview.hpp"
#include "report/page/program.hpp"
#include "report/page/workload_section.hpp"

#include <numeric>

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

enum class Detail { heading, overview, plots };

Html setup_section(const std::vector<Setup>& setups, std::size_t index, Detail detail) {
  const Setup& setup = setups[index];
  const std::string id = setup_id(index);
  Html workloads;
  if (detail == Detail::plots) {
    for (const Evidence& evidence : setup.workloads) {
      workloads += workload_section(evidence, id, setup_name(setup), link_to_search(setups, setup, evidence));
    }
  } else {
    workloads = from_template("left_out.html",
                              {{"WHAT", Html::text(detail == Detail::overview ? "plots" : "table and plots")}});
  }
  return from_template(
      "setup.html",
      {{"ID", Html::text(id)},
       {"NAME", Html::text(setup_name(setup))},
       {"PROGRAM", detail == Detail::heading ? Html() : program_table(setup, id)},
       {"OVERVIEW", detail == Detail::heading ? Html() : overview_table(setup, id, detail == Detail::plots)},
       {"WORKLOADS", workloads}});
}

// Every set-up gets one level of detail before any gets the next, and those that were searched get it first.
std::vector<Html> sections_within(const std::vector<Setup>& setups, std::size_t most_bytes) {
  std::vector<std::size_t> order(setups.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_partition(
      order, [&](std::size_t i) { return std::ranges::any_of(setups[i].workloads, &Evidence::was_searched); });
  std::vector<Html> sections(setups.size());
  std::size_t bytes = 0;
  for (const Detail detail : {Detail::heading, Detail::overview, Detail::plots}) {
    for (const std::size_t i : order) {
      Html fuller = setup_section(setups, i, detail);
      bytes += fuller.source().size() - sections[i].source().size();
      if (bytes > most_bytes && detail != Detail::heading) {
        return sections;
      }
      sections[i] = std::move(fuller);
    }
  }
  return sections;
}

} // namespace

std::string report_page(const std::vector<Setup>& setups, std::size_t most_bytes) {
  Html cards;
  for (std::size_t i = 0; i < setups.size(); ++i) {
    cards += setup_card(setups[i], setup_id(i));
  }
  const auto page_with = [&](const Html& sections) {
    const Html body = setups.empty() ? from_template("empty.html", {})
                                     : from_template("contents.html", {{"CARDS", cards}, {"SETUPS", sections}});
    return from_template("page.html", {{"STYLE", style_sheets()}, {"BODY", body}}).source();
  };
  Html sections;
  for (const Html& section : sections_within(setups, most_bytes - std::min(most_bytes, page_with({}).size()))) {
    sections += section;
  }
  return page_with(sections);
}

} // namespace primtune::page
