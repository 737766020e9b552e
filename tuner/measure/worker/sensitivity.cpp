#include "measure/worker/sensitivity.hpp"

#include "kernels/harness/common/members.hpp"
#include "measure/worker/fixture.hpp"
#include "measure/worker/placement.hpp"

namespace primtune {
namespace {

constexpr std::uint64_t dropped_tile = 2047; // odd, so that a sum of 1s and -1s never comes to nothing
constexpr std::uint64_t dropped_tiles = 2048;

Sensitivity measure_sensitivity(Workspace& workspace, const Job& job, std::size_t buffer) {
  constexpr std::uint64_t items = dropped_tile * dropped_tiles;
  const BufferLayout& values = job.layout.buffers[buffer];
  const auto element = static_cast<std::uint64_t>(values.element_bytes);
  const Placement placement(job.layout, counts_of(job.layout, {items}), Placement::Part::inputs);
  const Workspace::Block inputs = workspace.block("expected", placement.total_bytes());
  const Workspace::Block totals = workspace.block("actual", 2 * dropped_tiles * element);
  Buffers buffers{};
  placement.point(buffers, inputs.memory.get());

  const Fixture fixture(workspace, job);
  fixture.fill_inputs(buffers, {items});
  fixture.drop_chunks(buffers.at(buffer), items, dropped_tile, totals.memory.get(),
                      totals.memory.get() + (dropped_tiles * element));
  std::vector<unsigned char> both(2 * dropped_tiles * element);
  workspace.device().download(both.data(), totals.memory.get(), both.size());
  // The later half, where a tile is the least share of the total.
  const auto late = [&](std::uint64_t first) {
    return std::span(both).subspan((first + (dropped_tiles / 2)) * element, ((dropped_tiles / 2) - 1) * element);
  };
  return judge_dropped_tiles(values, job.layout.tolerance, late(0), late(dropped_tiles));
}

} // namespace

Sensitivity judge_dropped_tiles(const BufferLayout& values, double tolerance, std::span<const unsigned char> with,
                                std::span<const unsigned char> without) {
  const auto element = static_cast<std::size_t>(values.element_bytes);
  const Members members{values.members.data(), static_cast<int>(values.members.size())};
  Sensitivity sensitivity{static_cast<int>(with.size() / element)};
  std::vector<double> scales(values.members.size());
  for (std::size_t at = 0; at < with.size(); at += element) {
    for (std::size_t m = 0; m < scales.size(); ++m) {
      const double value = is_real(values.members[m]) ? value_of(&with[at], values.members[m]) : 0;
      if (!is_finite(value)) {
        return sensitivity; // past an overflow, results depend on the order of folding
      }
      scales[m] = std::max(scales[m], magnitude(value));
    }
  }
  for (std::size_t at = 0; at < with.size(); at += element) {
    if (!is_close(&with[at], &without[at], members, scales.data(), tolerance)) {
      ++sensitivity.caught;
    } else if (!is_close(&with[at], &without[at], members, scales.data(), 0)) {
      ++sensitivity.tolerated;
    }
  }
  return sensitivity;
}

Recipe choose_recipe(Workspace& workspace, Job job) {
  const std::vector<BufferLayout>& buffers = job.layout.buffers;
  const auto values = std::ranges::find(buffers, true, &BufferLayout::is_folded);
  if (values == buffers.end() || values->members.empty()) {
    return job.recipe;
  }
  bool is_too_tolerant = false;
  for (const Recipe recipe : {Recipe::units, Recipe::differences, Recipe::rising, Recipe::falling}) {
    job.recipe = recipe;
    const Sensitivity found = measure_sensitivity(workspace, job, static_cast<std::size_t>(values - buffers.begin()));
    if (found.is_enough()) {
      return recipe;
    }
    is_too_tolerant = is_too_tolerant || found.tolerated > found.caught;
  }
  throw bad_input("{} cannot be checked: on {}, a kernel that dropped a tile would pass, because {}", job.workload,
                  values->file.path.empty() ? "made-up values" : "the values in " + values->file.path,
                  is_too_tolerant
                      ? fmt::format("the tolerance of {} hides it. Give a lower \"tolerance\".", job.layout.tolerance)
                      : "the operator's result overflows or stops changing. Give \"values\" on which it "
                        "stays finite and keeps changing.");
}

} // namespace primtune
