#include "measure/gpu_access.hpp"

#include "model/panel.hpp"
#include <ranges>

namespace primtune {
namespace {

constexpr int most_blocks = 8; // with more than this at once, a tile is too small to matter
constexpr int watching_rounds = 6;

void watch_full_waves(Job& job, int items_in_a_wave) {
  std::vector<Cell> shapes = job.cells;
  const std::uint64_t middling = middling_cell(job.cells).items;
  std::erase_if(shapes, [&](const Cell& cell) { return cell.weight == 0 || cell.items != middling; });
  for (int blocks = 1; blocks <= most_blocks; ++blocks) {
    const auto items = static_cast<std::uint64_t>(blocks) * static_cast<std::uint64_t>(items_in_a_wave);
    if (items > 0 && items < job.cells.back().items && std::ranges::count(job.cells, items, &Cell::items) == 0) {
      for (const Cell& shape : shapes) {
        job.cells.insert(std::ranges::upper_bound(job.cells, items, {}, &Cell::items),
                         {items, shape.max_run, 0, watching_rounds, shape.runs});
      }
    }
  }
}

} // namespace

DeviceInfo require_gpu(Bench& bench, std::optional<Arch> wanted) {
  const std::string arch = wanted.value_or(Arch{default_platform()->usual_arch}).name();
  const std::string without_gpu =
      fmt::format("`primtune compile --arch {}` and `primtune generate` work without one.", arch);
  DeviceInfo device;
  try {
    device = bench.describe();
  } catch (const Error& error) {
    if (error.status() != ExitStatus::missing_environment) {
      throw;
    }
    throw missing("{}. Tuning needs a GPU; {}", error.what(), without_gpu);
  }
  if (wanted && device.arch != *wanted) {
    throw missing("the GPU is {} ({}), not {}. Run `primtune --arch {}` to tune this one, or choose another with "
                  "{}. Tuning needs a GPU of the architecture; {}",
                  printable(device.card), device.arch.name(), arch, device.arch.name(),
                  device.arch.platform->visibility_variable, without_gpu);
  }
  return device;
}

GuardedBench guard_bench(Bench& bench, Builder& builder, Progress& progress, Seconds time_limit,
                         const std::string& label) {
  return {bench, builder.harness(), GuardedBench::Pace::for_time_limit(time_limit),
          [&progress, label](const std::string& text) { progress.note(label + text); }};
}

std::uint64_t largest_size(const Workload& workload, const DeviceInfo& device) {
  const std::uint64_t largest =
      workload.operation->inputs.largest_size(device.free_bytes, workload.layout(), workload.custom->cells);
  if (largest == 0) {
    throw missing("the GPU has {} MiB free, which is too little for {}", device.free_bytes >> 20U, workload.name());
  }
  return std::min(largest, uncut_size(workload));
}

Job make_job(Builder& builder, const Call& call, Effort effort, const DeviceInfo& device) {
  const Workload& workload = call.workload;
  const std::uint64_t largest = largest_size(workload, device);
  return {.workload = workload.name(),
          .operation = workload.operation,
          .layout = call.layout(),
          .form = call.form.index,
          .harness = builder.harness(),
          .fixture = builder.fixture(workload),
          .check_items = large_check_size(effort, largest),
          .cells = cells_of(call, effort, largest),
          .may_reuse_baseline = effort != Effort::confirm,
          .watches_other_sizes = workload.custom->cells.watches_other_sizes,
          .custom_digest = workload.custom->digest};
}

void watch_wave_edges(Job& job, const DeviceInfo& device) {
  if (!job.watches_other_sizes) {
    return;
  }
  const std::uint64_t largest = job.cells.back().items;
  const Cell middling = middling_cell(job.cells);
  Cell shape{0, middling.max_run, 0, watching_rounds, middling.runs, middling.condition};
  const auto watch = [&](const Cell& cell) {
    if (cell.items < largest) {
      job.cells.insert(std::ranges::upper_bound(job.cells, cell.items, {}, &Cell::items), cell);
    }
  };
  const RunTimeValue& by = job.operation->chooses_by.at(job.challenger.classes_by);
  const std::vector<SizeRange> ranges =
      job.challenger.classes.empty() ? std::vector<SizeRange>{{0, job.challenger.tile}} : job.challenger.classes;
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    // With segments, the grid does not depend on the tile.
    for (int blocks = 2; blocks <= most_blocks && !job.layout.has_segments(); ++blocks) {
      shape.items = (static_cast<std::uint64_t>(blocks * device.multiprocessors) + 1) *
                    static_cast<std::uint64_t>(ranges[i].tile);
      if (by.of(shape) > ranges[i].from && (i + 1 == ranges.size() || by.of(shape) < ranges[i + 1].from)) {
        watch(shape);
      }
    }
    if (i > 0) {
      watch(by.cell_with(ranges[i].from - 1, shape));
    }
  }
  if (job.layout.watches_stocks_waves) {
    watch_full_waves(job, job.baseline.tile * device.multiprocessors);
  }
}

Program library_program(const Build& library, std::size_t call_index, const Call& call, const Row& row) {
  Program program{.path = library.path,
                  .policy = format_row(call.workload, row),
                  .call_index = static_cast<int>(call_index),
                  .classes_by = row.by,
                  .rounding = call.rounding()};
  for (const auto& [from, candidate] : row.classes) {
    program.classes.push_back({from, candidate.tile(), candidate.repeats()});
    program.tile = program.tile == 0 ? candidate.tile() : program.tile;
  }
  program.tile = std::max(1, program.tile);
  Program other = program;
  const std::vector<Call> panel = panel_of(call, Effort::confirm);
  for (const Call& each : panel | std::views::drop(1)) {
    other.condition = each.condition();
    other.rounding = each.rounding();
    other.is_only_repeated = each.is_only_repeated();
    ++other.place_in_panel;
    program.rest_of_panel.push_back(other);
  }
  return program;
}

} // namespace primtune
