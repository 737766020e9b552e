#include "measure/worker/check.hpp"
#include "model/operation.hpp"

namespace primtune {

std::vector<Cell> checked_inputs(const Job& job, Thoroughness thoroughness) {
  const InputKind& kind = job.operation->inputs;
  const RunTimeValue by_items = item_count();
  if (thoroughness == Thoroughness::quick) {
    return {by_items.cell_with(job.check_items, kind.quick_check)};
  }
  std::vector<Cell> inputs;
  const auto add = [&](const RunTimeValue& by, std::initializer_list<std::uint64_t> values,
                       const std::vector<Cell>& shapes) {
    for (const std::uint64_t value : values) {
      for (const Cell& shape : shapes) {
        // With no two items, all shapes are the same.
        if (const Cell input = by.cell_with(value, shape); input.items > 1 || input.max_run == 0) {
          inputs.push_back(input);
        }
      }
    }
  };
  const auto tile = static_cast<std::uint64_t>(job.challenger.tile);
  add(by_items, {0, 1, tile - 1, tile, tile + 1}, kind.small_checks);
  add(by_items, {job.check_items}, kind.large_checks);
  if (job.layout.untuned_items >= tile - 1) {
    const std::uint64_t edge = aligned(job.layout.untuned_items + 2, tile);
    add(by_items, {edge - 1, edge, edge + 1}, kind.small_checks);
  }
  const RunTimeValue& by = job.operation->chooses_by.at(job.challenger.classes_by);
  for (const SizeRange& range : job.challenger.classes) {
    // Any that a search here can choose. One from a card with more memory may not fit.
    if (const std::uint64_t items = by.cell_with(range.from, {}).items; items > 0 && items <= 2 * job.check_items) {
      // A reference may loop over a whole segment in one thread, which only the large shapes keep short.
      add(by, {range.from - 1, range.from + 1}, kind.large_checks);
    }
  }
  return inputs;
}

} // namespace primtune
