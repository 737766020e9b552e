#include "workloads/cell_section.hpp"

#include <bit>

namespace primtune {
namespace {

Cell size_from(const Node& node) {
  if (!node.value().is_object()) {
    return {.items = node.count(1, most_items), .weight = 1};
  }
  const auto entries = node.members({"items", "weight"}, {"items"});
  return {.items = entries.at("items").count(1, most_items), .weight = weight_in(entries)};
}

std::vector<Cell> cells_from(const Node& node, std::size_t most, const std::function<Cell(const Node&)>& read) {
  std::vector<Cell> cells;
  for (const Node& entry : node.list(most)) {
    const Cell cell = read(entry);
    if (std::ranges::count(cells, cell.name(), &Cell::name) != 0) {
      throw entry.error("it is in the list twice");
    }
    cells.push_back(cell);
  }
  if (std::ranges::none_of(cells, &Cell::weight)) {
    throw node.error("at least one entry with a weight above 0 is wanted");
  }
  return cells;
}

// Without quotes, 16,777,216 is three sizes to JSON. Sizes that spell a power of two in this way were meant as one.
void reject_split_size(const Node& node, const std::vector<Cell>& sizes) {
  if (std::ranges::all_of(node.value(), &nlohmann::json::is_object)) {
    return;
  }
  for (auto first = sizes.begin(); first != sizes.end(); ++first) {
    std::uint64_t joined = first->items;
    for (auto next = first + 1;
         first->items < 1000 && joined < most_items && next != sizes.end() && next->items >= 100 && next->items < 1000;
         ++next) {
      joined = (1000 * joined) + next->items;
      if (std::has_single_bit(joined)) {
        throw node.error(fmt::format("its commas split {0} into several sizes; write {0}, or if several are meant, put "
                                     "them in another order",
                                     joined));
      }
    }
  }
}

} // namespace

int weight_in(const std::map<std::string, Node>& entries) {
  return entries.contains("weight") ? static_cast<int>(entries.at("weight").count(0, 1000)) : 1;
}

CellPlan read_cells(const std::map<std::string, Node>& entry, const InputKind& kind) {
  CellPlan plan;
  if (entry.contains("sizes")) {
    plan.sizes = cells_from(entry.at("sizes"), 64, size_from);
    reject_split_size(entry.at("sizes"), plan.sizes);
  }
  const bool has_real_shape = entry.contains("keys") && !kind.in_real_keys.empty();
  if (entry.contains(kind.key)) {
    if (has_real_shape) {
      throw entry.at(kind.key).error(
          fmt::format("real \"keys\" have {} of their own; give one or the other", kind.in_real_keys));
    }
    plan.shapes = cells_from(entry.at(kind.key), 16, [&](const Node& node) { return kind.notation->read(node, kind); });
  } else if (has_real_shape) {
    plan.shapes = {{.max_run = 1, .weight = 1, .runs = runs_from_file}};
  }
  if (entry.contains("only_these_sizes")) {
    plan.watches_other_sizes = !entry.at("only_these_sizes").flag();
    if (!plan.watches_other_sizes && plan.sizes.empty() && !entry.contains("keys") && !entry.contains("values")) {
      throw entry.at("only_these_sizes").error("there are no \"sizes\"");
    }
  }
  return plan;
}

} // namespace primtune
