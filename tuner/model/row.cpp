#include "model/row.hpp"

#include <utility>

namespace primtune {
namespace {

std::string start_key(const Workload& workload, std::size_t by) {
  return by == 0 ? "from=" : "from_" + workload.operation->chooses_by.at(by).name + "=";
}

std::uint64_t parse_start(const Workload& workload, const std::string& word, Row& row) {
  // The second class says which value the row chooses by.
  for (std::size_t by = 0; row.classes.size() == 1 && by < workload.operation->chooses_by.size(); ++by) {
    row.by = word.starts_with(start_key(workload, by)) ? by : row.by;
  }
  const std::string key = start_key(workload, row.by);
  const std::int64_t from = word.starts_with(key) ? parse_integer(word.substr(key.size())).value_or(0) : 0;
  if (from < 1 || std::cmp_greater(from, most_items)) {
    throw bad_input("a size class begins with '{}', and not with {}N, from 1 to {}", printable(word), key, most_items);
  }
  return static_cast<std::uint64_t>(from);
}

Candidate parse_candidate(const Workload& workload, const std::string& text) {
  if (text == Candidate{}.name()) {
    return {};
  }
  std::vector<const Implementation*> allowed = workload.searched();
  allowed.insert(allowed.begin(), &workload.library());
  Strings names;
  for (const Implementation* each : allowed) {
    if (const std::string& name = names.emplace_back(each->description().name); text.starts_with(name + " ")) {
      return {each, each->space(workload).parse(text.substr(name.size() + 1))};
    }
  }
  throw bad_input("the size class '{}' is not stock, or {} with a policy", printable(text), join(names, " or "));
}

} // namespace

int Candidate::tile() const {
  return is_stock() ? 0 : implementation->program(policy, RuntimeAxes::compiled_in, {}).tile;
}

Row Row::repeating() const {
  Row row = *this;
  std::erase_if(row.classes, [](const SizeClass& each) { return !each.candidate.repeats(); });
  if (!row.empty()) {
    row.classes.front().from = 0;
  }
  return row;
}

Candidate Row::candidate_at(std::uint64_t value) const {
  const auto after = std::ranges::upper_bound(classes, value, {}, &SizeClass::from);
  return after == classes.begin() ? Candidate{} : std::prev(after)->candidate;
}

Row Row::with_crossover(std::uint64_t from) const {
  Row row = *this;
  if (!empty()) {
    row.classes.front().from = from;
  }
  return row;
}

std::optional<std::string> Row::known_fault(int library_series) const {
  for (const auto& [from, each] : classes) {
    if (auto fault = each.is_stock() ? std::nullopt : each.implementation->known_fault(each.policy, library_series)) {
      return fault;
    }
  }
  return std::nullopt;
}

std::string format_row(const Workload& workload, const Row& row) {
  Strings parts;
  for (const auto& [from, each] : row.classes) {
    const std::string values = each.is_stock() ? "" : each.implementation->space(workload).format(each.policy);
    if (row.classes.size() == 1 && each.implementation == workload.searched().front()) {
      return from == 0 ? values : fmt::format("{} {}{}", values, start_key(workload, 0), from);
    }
    parts.push_back((from == 0 ? "" : fmt::format("{}{} ", start_key(workload, row.by), from)) +
                    trim(each.name() + " " + values));
  }
  return join(parts, "; ");
}

Row parse_row(const Workload& workload, const std::string& text) {
  if (text.empty()) {
    return {};
  }
  const Implementation* first = workload.searched().front();
  if (const Space space = first->space(workload);
      !workload.has_size_classes() || text.starts_with(space.axes.front().name)) {
    const std::size_t last_word = text.rfind(" " + start_key(workload, 0));
    if (last_word == std::string::npos || workload.has_size_classes() || !workload.library().takes_a_crossover()) {
      return Row::of({first, space.parse(text)});
    }
    Row row = Row::of({first, space.parse(text.substr(0, last_word))});
    return row.with_crossover(parse_start(workload, text.substr(last_word + 1), row));
  }
  Row row;
  for (const std::string& part : split(text, ';')) {
    Strings words = split(trim(part), ' ');
    const std::uint64_t from = row.empty() ? 0 : parse_start(workload, words.front(), row);
    row.classes.push_back(
        {from, parse_candidate(workload, join({words.begin() + (from == 0 ? 0 : 1), words.end()}, " "))});
  }
  if (row.classes.size() > max_size_classes ||
      std::ranges::adjacent_find(row.classes, std::greater_equal(), &SizeClass::from) != row.classes.end()) {
    throw bad_input("'{}' is not up to {} size classes in ascending order", printable(text), max_size_classes);
  }
  return row;
}

std::string brief_row(const Workload& workload, const Row& row) {
  const std::vector<RunTimeValue>& values = workload.operation->chooses_by;
  const std::string& by = (workload.is_own() ? values.back() : values.at(row.by)).name;
  const std::string unit = by == item_count().name ? "" : by + " ";
  Strings parts;
  for (const auto& [from, each] : row.classes) {
    parts.push_back(trim(fmt::format("{}{}{}", from == 0 ? "" : "from " + Cell{from}.name() + " " + unit,
                                     workload.has_size_classes() ? each.name() + " " : "",
                                     each.is_stock() ? "" : each.implementation->brief(workload, each.policy))));
  }
  return join(parts, "; ");
}

std::optional<std::string> why_pruned(const Workload& workload, const Row& row, int stock_tile, int library_series) {
  for (const auto& [from, each] : row.classes) {
    if (auto reason = each.is_stock() ? std::nullopt
                                      : each.implementation->prune(workload, each.policy, stock_tile, library_series)) {
      return reason;
    }
  }
  return std::nullopt;
}

} // namespace primtune
