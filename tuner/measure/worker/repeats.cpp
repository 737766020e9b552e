#include "measure/worker/repeats.hpp"

#include "measure/worker/fixture.hpp"
#include "measure/worker/placement.hpp"
#include "measure/worker/runner.hpp"
#include "model/operation.hpp"

namespace primtune {
namespace {

constexpr int repeated_runs = 5;
// Several waves of any tile, in some tens of microseconds.
constexpr std::uint64_t repeated_items = 5'000'011;

// A stand-in's buffers may have narrower elements than the items that round.
Layout with_rounding_items(Layout layout, const std::vector<Member>& members) {
  for (BufferLayout& buffer : layout.buffers) {
    if (buffer.is_folded) {
      buffer.element_bytes = members.back().offset + members.back().bytes;
    }
  }
  return layout;
}

bool varies_on(Workspace& workspace, const Job& job, const Cell& input) {
  Device& device = workspace.device();
  const Layout layout = with_rounding_items(job.layout, job.challenger.rounding);
  const Runner runner(workspace, layout, job.challenger);
  const Counts counts = counts_of(layout, input);
  const Placement placement(layout, counts);
  const Placement outputs(layout, counts, Placement::Part::outputs);
  const std::uint64_t storage_bytes = runner.storage_bytes(counts);
  const Workspace::Block first = workspace.block("expected", placement.total_bytes());
  const Workspace::Block later = workspace.block("actual", outputs.total_bytes() + storage_bytes);
  const Workspace::Block flag = workspace.block("differences", sizeof(unsigned));
  std::byte* const storage = later.memory.get() + outputs.total_bytes();
  Buffers once{};
  placement.point(once, first.memory.get());
  Buffers again = once;
  outputs.point(again, later.memory.get());

  // What no run writes must be equal too.
  device.fill(first.memory.get(), 0, placement.total_bytes());
  device.fill(later.memory.get(), 0, outputs.total_bytes() + storage_bytes);
  device.fill(flag.memory.get(), 0, sizeof(unsigned));
  const auto place_of = [&](bool is_input) {
    const auto is_it = [&](const BufferLayout& buffer) { return buffer.is_folded && buffer.is_input() == is_input; };
    return static_cast<std::size_t>(std::ranges::find_if(layout.buffers, is_it) - layout.buffers.begin());
  };
  const Fixture fixture(workspace, job);
  fixture.fill_inputs(once, input);
  fixture.fill_to_round(once.at(place_of(true)), input.items, job.challenger.rounding);

  const std::size_t sums = place_of(false);
  const CompareCall compare{reinterpret_cast<const unsigned char*>(again.at(sums)),
                            reinterpret_cast<const unsigned char*>(once.at(sums)), placement.bytes(sums),
                            reinterpret_cast<unsigned*>(flag.memory.get())};
  runner.run(once, counts, storage, storage_bytes);
  for (int run = 1; run < repeated_runs; ++run) {
    runner.run(again, counts, storage, storage_bytes);
    workspace.module(job.harness)->launch_with("primtune_compare", {blocks_for(compare.bytes, 4096), 256}, compare);
  }
  unsigned differs = 0;
  device.download(&differs, flag.memory.get(), sizeof(differs));
  return differs != 0;
}

} // namespace

std::vector<Cell> repeated_inputs(const Job& job) {
  // Only a sum that spans tiles depends on their order. Equal keys give the longest, and long runs give many.
  std::vector<Cell> shapes{{}};
  if (const std::vector<Cell>& extremes = job.operation->inputs.extreme_shapes; !extremes.empty()) {
    shapes.push_back(std::ranges::max(extremes, {}, &Cell::max_run));
  }
  const RunTimeValue& by = job.operation->chooses_by.at(job.challenger.classes_by);
  const std::vector<SizeRange>& classes = job.challenger.classes;
  std::vector<Cell> inputs;
  for (std::size_t i = 0; i < classes.size() && !job.challenger.rounding.empty(); ++i) {
    const std::uint64_t wanted = std::max(std::min(repeated_items, job.check_items), classes[i].from);
    const std::uint64_t value = i + 1 < classes.size() ? std::min(wanted, classes[i + 1].from - 1) : wanted;
    for (const Cell& shape : shapes) {
      // A class that a card with more memory chose may not fit.
      if (const Cell input = by.cell_with(value, shape);
          classes[i].repeats && input.items > 1 && input.items <= 2 * job.check_items) {
        inputs.push_back(input);
      }
    }
  }
  return inputs;
}

std::optional<std::string> find_varying_output(Workspace& workspace, const Job& job) {
  for (const Cell& input : repeated_inputs(job)) {
    if (varies_on(workspace, job, input)) {
      return fmt::format("sums that round differ from run to run, with {} items{}", input.items,
                         job.operation->inputs.describe(input));
    }
  }
  return std::nullopt;
}

} // namespace primtune
