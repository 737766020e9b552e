#include "model/inputs/cell.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <bit>
#include <charconv>

namespace primtune {

std::string Cell::name() const {
  const std::string size =
      std::has_single_bit(items) ? fmt::format("2^{}", std::countr_zero(items)) : std::to_string(items);
  return (has_shape() ? size + "/" + shape() : size) + (condition.empty() ? "" : "+" + condition);
}

std::string Cell::stored_runs() const { return condition.empty() ? runs : runs + "+" + condition; }

void Cell::set_stored_runs(const std::string& text) {
  // An exponent may have a sign too, but digits follow that.
  const std::size_t plus = text.find_last_not_of("abcdefghijklmnopqrstuvwxyz_");
  const bool has_condition = plus != std::string::npos && text[plus] == '+' && plus + 1 < text.size();
  runs = has_condition ? text.substr(0, plus) : text;
  condition = has_condition ? text.substr(plus + 1) : "";
}

Cell middling_cell(const std::vector<Cell>& cells) {
  std::vector<Cell> weighted = cells;
  std::erase_if(weighted, [](const Cell& cell) { return cell.weight == 0; });
  return weighted.at(static_cast<std::size_t>(std::ranges::count(weighted, weighted.at(0).items, &Cell::items)) / 2);
}

bool tops_its_shape(const Cell& cell, const std::vector<Cell>& cells) {
  return cell.weight > 0 && std::ranges::none_of(cells, [&](const Cell& other) {
           return other.weight > 0 && other.items > cell.items && other.shape() == cell.shape();
         });
}

std::string Cell::shape() const {
  if (runs == runs_from_file) {
    return runs;
  }
  return runs.empty() ? std::to_string(max_run) : fmt::format("{}:{}", runs, max_run);
}

std::pair<Distribution, float> Cell::distribution() const {
  static const std::map<std::string, Distribution> plain{{"", Distribution::uniform},
                                                         {runs_from_file, Distribution::uniform},
                                                         {percent_kept, Distribution::uniform},
                                                         {"constant", Distribution::constant},
                                                         {"geometric", Distribution::geometric}};
  if (plain.contains(runs)) {
    return {plain.at(runs), 0};
  }
  float exponent = 0;
  const char* const end = runs.data() + runs.size();
  if (!runs.starts_with("zipf") || std::from_chars(runs.data() + 4, end, exponent).ptr != end || !(exponent > 0)) {
    throw bad_input("'{}' is not a distribution of runs", printable(runs.substr(0, 40)));
  }
  return {Distribution::zipf, exponent};
}

} // namespace primtune
