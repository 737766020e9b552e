#include "gpu/checked_inputs.hpp"

#include "model/segments.hpp"

namespace primtune {
namespace {

constexpr int dense_runs = 4;

std::vector<std::uint64_t> checked_sizes(const Job& job) {
  const auto tile = static_cast<std::uint64_t>(job.challenger.tile);
  std::vector<std::uint64_t> sizes{0, 1, tile - 1, tile, tile + 1, job.check_items};
  if (job.layout.untuned_items >= tile - 1) {
    const std::uint64_t edge = aligned(job.layout.untuned_items + 2, tile);
    sizes.insert(sizes.end(), {edge - 1, edge, edge + 1});
  }
  for (const SizeRange& range : job.challenger.classes) {
    // Any that a search here can choose. One from a card with more memory may not fit.
    if (range.from > 0 && range.from <= 2 * job.check_items) {
      sizes.insert(sizes.end(), {range.from - 1, range.from + 1});
    }
  }
  return sizes;
}

std::vector<Cell> checked_shapes(const Layout& layout, bool is_large) {
  if (has_segments(layout.cells)) {
    // The references loop over a segment in each thread, so none may be very long.
    return is_large ? std::vector<Cell>{{.max_run = 64, .runs = sparse_segments},
                                        {.max_run = 20000, .runs = "zipf1.1"},
                                        {.max_run = 8192, .runs = segments_of_about}}
                    : std::vector<Cell>{{}, {.max_run = 16, .runs = sparse_segments}};
  }
  if (layout.cells == CellKind::runs) {
    // All equal, all distinct, and random runs on either side of where CUB changes how it scatters.
    return {{}, {.max_run = 1}, {.max_run = dense_runs}, {.max_run = 200}};
  }
  // A maximum shows one item alone. The number puts that last, first or anywhere.
  return layout.find(BufferLayout::Role::total) ? std::vector<Cell>{{}, {.max_run = 1}, {.max_run = 2}}
                                                : std::vector<Cell>(1);
}

} // namespace

std::vector<Cell> checked_inputs(const Job& job, Thoroughness thoroughness) {
  if (thoroughness == Thoroughness::quick) {
    Cell input = job.layout.cells == CellKind::runs ? Cell{.max_run = dense_runs} : checked_shapes(job.layout, true)[0];
    input.items = job.check_items;
    return {input};
  }
  std::vector<Cell> inputs;
  for (const std::uint64_t items : checked_sizes(job)) {
    for (Cell input : checked_shapes(job.layout, items == job.check_items)) {
      input.items = items;
      // With no two items, all shapes are the same.
      if (items > 1 || input.max_run == 0) {
        inputs.push_back(input);
      }
    }
  }
  return inputs;
}

} // namespace primtune
