#include "pipeline/gpu_access.hpp"

#include "base/error.hpp"

#include <algorithm>

namespace primtune {
namespace {

constexpr int most_blocks = 8; // with more than this at once, a tile is too small to matter
constexpr int watching_rounds = 6;

void watch_full_waves(Job& job, int items_in_a_wave) {
  std::vector<Cell> shapes = job.cells;
  std::erase_if(shapes, [&](const Cell& cell) { return cell.items != job.cells.front().items; });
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

std::string visibility_variable(Arch arch) {
  return arch.vendor == Vendor::amd ? "HIP_VISIBLE_DEVICES" : "CUDA_VISIBLE_DEVICES";
}

DeviceInfo require_gpu(Bench& bench, std::optional<Arch> wanted) {
  const std::string arch = wanted.value_or(Arch{90}).name();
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
                  visibility_variable(device.arch), without_gpu);
  }
  return device;
}

GuardedBench guard_bench(Bench& bench, Builder& builder, Progress& progress, Seconds time_limit,
                         const std::string& label) {
  return {bench, builder.harness(), GuardedBench::Pace::for_time_limit(time_limit),
          [&progress, label](const std::string& text) { progress.note(label + text); }};
}

std::uint64_t largest_size(const Workload& workload, const DeviceInfo& device) {
  const Layout layout = workload.primitive->layout(workload);
  const std::uint64_t largest = largest_size_for(device.free_bytes, layout.bytes_per_item(true),
                                                 layout.bytes_per_item(false), layout.cells, workload.custom->cells);
  if (largest == 0) {
    throw missing("the GPU has {} MiB free, which is too little for {}", device.free_bytes >> 20U, workload.name);
  }
  return largest;
}

Job make_job(Builder& builder, const Workload& workload, const Form& form, Effort effort, std::uint64_t largest) {
  const Layout layout = checked_layout(workload, form);
  return {.workload = workload.name,
          .layout = layout,
          .form = form.index,
          .harness = builder.harness(),
          .fixture = builder.fixture(workload),
          .check_items = large_check_size(effort, largest),
          .cells = (workload.is_native() ? cells_for_classes : default_cells)(layout.cells, effort, largest,
                                                                              workload.custom->cells),
          .watches_other_sizes = workload.custom->cells.watches_other_sizes,
          .custom_digest = workload.custom->digest};
}

void watch_wave_edges(Job& job, const DeviceInfo& device) {
  if (has_segments(job.layout.cells)) {
    return; // their grid does not depend on the tile
  }
  const Cell largest = job.cells.back();
  const Cell middling =
      job.cells.at(static_cast<std::size_t>(std::ranges::count(job.cells, job.cells.front().items, &Cell::items)) / 2);
  const auto watch = [&](std::uint64_t items) {
    if (job.watches_other_sizes && items < largest.items) {
      job.cells.insert(std::ranges::upper_bound(job.cells, items, {}, &Cell::items),
                       {items, middling.max_run, 0, watching_rounds, middling.runs});
    }
  };
  const std::vector<SizeRange> ranges =
      job.challenger.classes.empty() ? std::vector<SizeRange>{{0, job.challenger.tile}} : job.challenger.classes;
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    const std::uint64_t end = i + 1 < ranges.size() ? ranges[i + 1].from : largest.items;
    for (int blocks = 2; blocks <= most_blocks; ++blocks) {
      const auto tiles = static_cast<std::uint64_t>(blocks * device.multiprocessors) + 1;
      if (const std::uint64_t edge = tiles * static_cast<std::uint64_t>(ranges[i].tile);
          edge > ranges[i].from && edge < end) {
        watch(edge);
      }
    }
    if (i > 0) {
      watch(ranges[i].from - 1);
    }
  }
  if (job.watches_other_sizes && job.layout.watches_stocks_waves) {
    watch_full_waves(job, job.baseline.tile * device.multiprocessors);
  }
}

Program library_program(const Build& library, std::size_t call_index, const Workload& workload, const Policy& policy) {
  const Program shape = workload.primitive->program(policy, RuntimeAxes::compiled_in, {});
  return {.path = library.path,
          .policy = workload.primitive->space(workload).format(policy),
          .tile = shape.tile,
          .call_index = static_cast<int>(call_index),
          .classes = shape.classes};
}

} // namespace primtune
