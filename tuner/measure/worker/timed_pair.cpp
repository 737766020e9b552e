#include "measure/worker/timed_pair.hpp"

#include "measure/worker/fixture.hpp"
#include "measure/worker/placement.hpp"
#include "model/operation.hpp"

namespace primtune {

TimedPair::TimedPair(Workspace& workspace, const Job& job, Inputs inputs)
    : workspace_(workspace), job_(job), inputs_(inputs),
      sides_{Runner(workspace, job.layout, job.baseline), Runner(workspace, job.layout, job.challenger)} {
  Counts most{job.input_items};
  for (const Cell& cell : job.cells) {
    const Counts counts = prepared_[cell.name()].counts = counts_of(job.layout, cell);
    most = {std::max(most.items, counts.items), std::max(most.segments, counts.segments)};
  }
  input_items_ = most.items;
  storage_bytes_ = std::max(sides_[0].storage_bytes(most), sides_[1].storage_bytes(most));
  storage_ = workspace.block("storage", storage_bytes_);
  const Placement outputs(job.layout, most, Placement::Part::outputs);
  std::byte* const block = held_.emplace_back(workspace.block("outputs", outputs.total_bytes())).memory.get();
  for (const Cell& cell : job.cells) {
    Prepared& prepared = prepared_.at(cell.name());
    outputs.point(prepared.buffers, block);
    point_at_inputs(prepared, cell, most.items);
    for (std::size_t i = 0; i < job.layout.buffers.size() && cell.condition == unaligned_pointers; ++i) {
      const BufferLayout& buffer = job.layout.buffers[i];
      prepared.buffers.at(i) += buffer.role == BufferLayout::Role::offsets ? 0 : buffer.element_bytes;
    }
  }
}

std::byte* TimedPair::hold_input(const std::string& key, std::uint64_t bytes,
                                 const std::function<void(std::byte*)>& fill) {
  const bool fills = inputs_ == Inputs::filled;
  const Workspace::Block block = held_.emplace_back(workspace_.block(fills ? key : "unfilled inputs", bytes));
  if (fills && block.is_new) {
    fill(block.memory.get());
  }
  return block.memory.get();
}

void TimedPair::point_at_inputs(Prepared& prepared, const Cell& cell, std::uint64_t items) {
  // These are watched only well below the largest size, and the room that this saves keeps other inputs in memory.
  const std::vector<Cell>& extremes = job_.operation->inputs.extreme_shapes;
  if (cell.items <= items / 4 && std::ranges::count(extremes, cell.shape(), &Cell::shape) != 0) {
    items /= 4;
  }
  // Segments of every shape divide the same items.
  const std::optional<std::size_t> offsets = job_.layout.find(BufferLayout::Role::offsets);
  const Cell whole = offsets ? Cell{items} : Cell{.items = items, .max_run = cell.max_run, .runs = cell.runs};
  const Placement inputs(job_.layout, counts_of(job_.layout, whole), Placement::Part::inputs);
  Buffers& buffers = prepared.buffers;
  inputs.point(buffers, hold_input(fmt::format("inputs {} {}", job_.workload, whole.name()), inputs.total_bytes(),
                                   [&](std::byte* memory) {
                                     inputs.point(buffers, memory);
                                     Fixture(workspace_, job_).fill_timed_inputs(buffers, whole);
                                   }));
  if (offsets) {
    const int width = job_.layout.buffers[*offsets].element_bytes;
    buffers.at(*offsets) =
        hold_input(fmt::format("offsets {} {}", width, cell.name()),
                   static_cast<std::uint64_t>(width) * (prepared.counts.segments + 1), [&](std::byte* memory) {
                     buffers.at(*offsets) = memory;
                     Fixture(workspace_, job_).fill_offsets(buffers, cell);
                   });
  }
}

void TimedPair::run(std::size_t side, const Cell& cell) const {
  const auto& [buffers, counts] = prepared_.at(cell.name());
  sides_.at(side).run(buffers, counts, storage_.memory.get(), storage_bytes_);
}

std::uint64_t TimedPair::bytes_moved(const Cell& cell) const {
  using Role = BufferLayout::Role;
  const auto& [buffers, counts] = prepared_.at(cell.name());
  unsigned runs = 0;
  if (const std::optional<std::size_t> count = job_.layout.find(Role::run_count)) {
    workspace_.device().download(&runs, buffers.at(*count), sizeof(runs));
  }
  std::uint64_t bytes = 0;
  for (const BufferLayout& buffer : job_.layout.buffers) {
    if (!buffer.is_single() && buffer.iterator == IteratorKind::array) {
      bytes += static_cast<std::uint64_t>(buffer.element_bytes) *
               (buffer.role == Role::run_output ? runs : buffer.elements(counts));
    }
  }
  return bytes;
}

} // namespace primtune
