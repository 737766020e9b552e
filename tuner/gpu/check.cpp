#include "gpu/check.hpp"

#include "gpu/fixture.hpp"
#include "gpu/runner.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace primtune {
namespace {

constexpr unsigned char poison = 0xA5;
constexpr std::size_t max_comparisons = 1024;

struct Input {
  std::uint64_t items;
  int max_run;
};

struct Case {
  Input input;
  std::uint64_t shift;
  bool in_place;
};

// Queues every case and reads the verdicts once, so that the GPU never waits for the host.
class Check {
public:
  Check(Workspace& workspace, const Job& job)
      : workspace_(workspace), device_(workspace.device()), job_(job), fixture_(workspace, job),
        runner_(workspace, job.layout, job.challenger), harness_(workspace.module(job.harness)),
        flags_(workspace.block("differences", max_comparisons * sizeof(unsigned))) {
    device_.fill(flags_.memory.get(), 0, max_comparisons * sizeof(unsigned));
  }

  void queue(Input input, Depth depth) {
    const Placement placement(job_.layout, input.items);
    // The large references are worth keeping; the small ones depend on the tile.
    const bool is_kept = input.items == job_.check_items;
    const Workspace::Block block = workspace_.block(
        is_kept ? fmt::format("expected {} {} {} {}", job_.workload, job_.form, input.items, input.max_run)
                : "expected",
        placement.total_bytes());
    Buffers expected{};
    placement.point(expected, block.memory.get());
    if (block.is_new || !is_kept) {
      device_.fill(block.memory.get(), poison, placement.total_bytes());
      fixture_.fill_inputs(expected, input.items, input.max_run);
      fixture_.write_reference(expected, input.items);
    }
    for (std::uint64_t shift = 0; shift <= (depth == Depth::full ? 1U : 0U); ++shift) {
      queue_case({input, shift, false}, placement, expected);
      if (job_.layout.may_run_in_place && depth == Depth::full) {
        queue_case({input, shift, true}, placement, expected);
      }
    }
  }

  std::optional<std::string> first_difference() {
    std::vector<unsigned> flags(compared_.size());
    device_.download(flags.data(), flags_.memory.get(), flags.size() * sizeof(unsigned));
    const auto found = std::ranges::find(flags, 1U);
    if (found == flags.end()) {
      return std::nullopt;
    }
    const auto& [checked, what] = compared_[static_cast<std::size_t>(found - flags.begin())];
    const int max_run = checked.input.max_run;
    const std::string keys = max_run == 0 ? ", equal keys" : fmt::format(", runs of at most {}", max_run);
    return fmt::format("wrong bytes in or around the {}, with {} items{}{}{}{}", what, checked.input.items,
                       job_.layout.keyed ? keys : "", checked.shift == 0 ? "" : ", pointers offset by one",
                       checked.in_place ? ", in place" : "",
                       job_.layout.initial_value.empty()
                           ? ""
                           : fmt::format("; the operator must be associative on the values, to a tolerance of {}",
                                         job_.layout.tolerance));
  }

private:
  void queue_case(const Case& checked, const Placement& placement, const Buffers& expected) {
    const std::uint64_t storage_bytes = runner_.storage_bytes(checked.input.items);
    const std::uint64_t total_bytes = placement.total_bytes() + storage_bytes + (2 * guard_bytes);
    const Workspace::Block block = workspace_.block("actual", total_bytes);
    device_.fill(block.memory.get(), poison, total_bytes);
    std::byte* const storage = block.memory.get() + placement.total_bytes() + guard_bytes;

    const std::vector<BufferLayout>& layouts = job_.layout.buffers;
    Buffers actual{};
    placement.point(actual, block.memory.get(), checked.shift);
    for (std::size_t i = 0; i < layouts.size(); ++i) {
      if (layouts[i].role == BufferLayout::Role::input) {
        device_.copy(actual.at(i), expected.at(i), placement.bytes(i));
      }
    }
    if (checked.in_place) {
      actual[1] = actual[0];
    }
    runner_.run(actual, checked.input.items, storage, storage_bytes);

    // Inputs must be as they were. Past its last run, an output must still be poison, as the reference's is.
    for (std::size_t i = checked.in_place ? 1 : 0; i < layouts.size(); ++i) {
      if (!layouts[i].members.empty() && layouts[i].role != BufferLayout::Role::input) {
        forgive(i, actual.at(i), expected.at(i), checked.input.items);
      }
      compare(checked, layouts[i].name, actual.at(i) - guard_bytes, expected.at(i) - guard_bytes,
              placement.bytes(i) + (2 * guard_bytes));
    }
    compare(checked, "temporary storage", storage - guard_bytes, nullptr, guard_bytes);
    compare(checked, "temporary storage", storage + storage_bytes, nullptr, guard_bytes);
  }

  void forgive(std::size_t buffer, std::byte* actual, const std::byte* expected, std::uint64_t items) {
    const BufferLayout& layout = job_.layout.buffers[buffer];
    const std::uint64_t scales_bytes = layout.members.size() * sizeof(double);
    const Workspace::Block scales = workspace_.block("scales", scales_bytes);
    device_.fill(scales.memory.get(), 0, scales_bytes);
    const ForgiveCall call{reinterpret_cast<unsigned char*>(actual),
                           reinterpret_cast<const unsigned char*>(expected),
                           items,
                           layout.element_bytes,
                           fixture_.members(buffer),
                           reinterpret_cast<double*>(scales.memory.get()),
                           layout.is_folded ? job_.layout.tolerance : 0,
                           poison};
    const Grid grid{std::clamp<std::uint64_t>(items / 4096, 1, 1024), 256};
    harness_->launch_with("primtune_find_scales", grid, call);
    harness_->launch_with("primtune_forgive", grid, call);
  }

  void compare(const Case& checked, const std::string& what, const std::byte* actual, const std::byte* expected,
               std::uint64_t bytes) {
    constexpr int threads = 256;
    if (compared_.size() == max_comparisons) {
      throw std::length_error("too many comparisons in one check");
    }
    const CompareCall call{reinterpret_cast<const unsigned char*>(actual),
                           reinterpret_cast<const unsigned char*>(expected), bytes,
                           reinterpret_cast<unsigned*>(flags_.memory.get()) + compared_.size(), poison};
    harness_->launch_with("primtune_compare", {blocks_for(bytes, std::uint64_t{threads} * 16), threads}, call);
    compared_.emplace_back(checked, what);
  }

  Workspace& workspace_;
  Device& device_;
  const Job& job_;
  Fixture fixture_;
  Runner runner_;
  std::shared_ptr<Module> harness_;
  Workspace::Block flags_;
  std::vector<std::pair<Case, std::string>> compared_;
};

} // namespace

std::optional<std::string> find_wrong_output(Workspace& workspace, const Job& job, Depth depth) {
  Check check(workspace, job);
  // All equal, all distinct, and random runs on either side of where CUB changes how it scatters.
  constexpr int dense_runs = 4;
  const std::vector<int> max_runs = job.layout.keyed ? std::vector{0, 1, dense_runs, 200} : std::vector{0};
  if (depth == Depth::quick) {
    check.queue({job.check_items, job.layout.keyed ? dense_runs : 0}, depth);
    return check.first_difference();
  }
  const auto tile = static_cast<std::uint64_t>(job.challenger.tile);
  std::vector<std::uint64_t> sizes{0, 1, tile - 1, tile, tile + 1, job.check_items};
  for (const SizeRange& range : job.challenger.classes) {
    // Any that a search here can choose. One from a card with more memory may not fit.
    if (range.from > 0 && range.from <= 2 * job.check_items) {
      sizes.insert(sizes.end(), {range.from - 1, range.from + 1});
    }
  }
  for (const std::uint64_t items : sizes) {
    for (const int max_run : max_runs) {
      // With no two keys, all shapes are the same.
      if (items > 1 || max_run == 0) {
        check.queue({items, max_run}, depth);
      }
    }
  }
  return check.first_difference();
}

} // namespace primtune
