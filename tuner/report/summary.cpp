#include "base/table.hpp"
#include "report/winners.hpp"

#include <cmath>

namespace primtune {
namespace {

// Of the rows in the headers. A form that keeps stock counts as 1.
struct Gain {
  std::string workload;
  double log_sum = 0;
  int forms = 0;
  bool has_row = false;

  [[nodiscard]] double log_speedup() const { return log_sum / forms; }
};

// Where a call has no size classes, a build with the flag takes its plain row.
std::optional<double> score_of(const Selections& selections, const RowKey& key, const Call& plain) {
  for (const RowKey& taken : {key, RowKey::of(key.arch, key.series, plain)}) {
    if (const auto found = selections.find(taken); found != selections.end() && !found->second.row.empty()) {
      return found->second.score(found->second.row);
    }
  }
  return std::nullopt;
}

std::string paragraph(const std::string& heading, std::vector<Gain> gains) {
  const std::size_t all = gains.size();
  double log_sum = 0;
  for (const Gain& gain : gains) {
    log_sum += gain.log_speedup();
  }
  std::erase_if(gains, [](const Gain& gain) { return !gain.has_row; });
  if (gains.empty()) {
    return heading + ": nothing was faster than the library's own choice.\n";
  }
  std::ranges::stable_sort(gains, std::greater(), &Gain::log_speedup);
  if (all == 1) {
    return fmt::format("{}: {} is {:.2f}x as fast as stock.\n", heading, gains.front().workload, std::exp(log_sum));
  }
  constexpr std::size_t most_listed = 5;
  std::vector<Strings> rows;
  for (std::size_t i = 0; i < std::min(gains.size(), most_listed); ++i) {
    rows.push_back({"  " + gains[i].workload, fmt::format("{:.2f}x", std::exp(gains[i].log_speedup()))});
  }
  return fmt::format(
      "{}: {} of {} workloads are faster than stock, and the mean of all is {:.2f}x. Those that gain most:\n{}",
      heading, gains.size(), all, std::exp(log_sum / static_cast<double>(all)), format_table(rows));
}

} // namespace

std::string gains_summary(const Selections& selections) {
  std::map<std::string, std::vector<Gain>> groups;
  for (const auto& [key, selection] : selections) {
    const Workload& workload = selection.call.workload;
    std::vector<Gain>& gains = groups[key.target() + build_words(workload)];
    // A workload's forms come one after another.
    if (gains.empty() || gains.back().workload != workload.plain().name()) {
      gains.push_back({workload.plain().name()});
    }
    const std::optional<double> score = score_of(selections, key, selection.call.plain());
    gains.back().log_sum += std::log(score.value_or(1));
    gains.back().has_row = gains.back().has_row || score.has_value();
    ++gains.back().forms;
  }
  Strings paragraphs;
  for (const auto& [heading, gains] : groups) {
    paragraphs.push_back(paragraph(heading, gains));
  }
  return join(paragraphs, "\n");
}

} // namespace primtune
