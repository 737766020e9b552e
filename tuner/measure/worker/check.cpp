#include "measure/worker/check.hpp"

#include "measure/worker/fixture.hpp"
#include "measure/worker/placement.hpp"
#include "measure/worker/runner.hpp"
#include "search/comparison.hpp"

namespace primtune {
namespace {

constexpr unsigned char poison = 0xA5;
constexpr std::size_t max_comparisons = 1024;

struct Case {
  Cell input;
  std::uint64_t shift;
  bool in_place;
};

bool folds_in_any_order(const Layout& layout) {
  return layout.find(BufferLayout::Role::total) || layout.find(BufferLayout::Role::segment_output);
}

// Queues every case and reads the outcomes once, so that the GPU never waits for the host.
class Check {
public:
  Check(Workspace& workspace, const Job& job)
      : workspace_(workspace), device_(workspace.device()), job_(job), fixture_(workspace, job),
        runner_(workspace, job.layout, job.challenger), harness_(workspace.module(job.harness)),
        flags_(workspace.block("differences", max_comparisons * sizeof(unsigned))) {
    device_.fill(flags_.memory.get(), 0, max_comparisons * sizeof(unsigned));
  }

  void queue(const Cell& input, Thoroughness thoroughness) {
    const Placement placement(job_.layout, counts_of(job_.layout, input));
    // The large references are worth keeping; the small ones depend on the tile.
    const bool is_kept = input.items == job_.check_items;
    const Workspace::Block block = workspace_.block(
        is_kept ? fmt::format("expected {} {} {}", job_.workload, job_.form, input.name()) : "expected",
        placement.total_bytes());
    Buffers expected{};
    placement.point(expected, block.memory.get());
    if (block.is_new || !is_kept) {
      device_.fill(block.memory.get(), poison, placement.total_bytes());
      fixture_.fill_inputs(expected, input);
      fixture_.write_reference(expected, input);
    }
    for (std::uint64_t shift = 0; shift <= (thoroughness == Thoroughness::full ? 1U : 0U); ++shift) {
      queue_case({input, shift, false}, placement, expected);
      if (job_.layout.may_run_in_place && thoroughness == Thoroughness::full) {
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
    return fmt::format("wrong bytes in or around the {}, with {} items{}{}{}{}", what, checked.input.items,
                       job_.operation->inputs.describe(checked.input),
                       checked.shift == 0 ? "" : ", pointers offset by one", checked.in_place ? ", in place" : "",
                       job_.layout.initial_value.empty()
                           ? ""
                           : fmt::format("; the operator must be associative{} on the values, to a tolerance of {}",
                                         folds_in_any_order(job_.layout) ? " and commutative" : "",
                                         job_.layout.tolerance));
  }

private:
  void queue_case(const Case& checked, const Placement& placement, const Buffers& expected) {
    const Counts counts = counts_of(job_.layout, checked.input);
    const std::uint64_t storage_bytes = runner_.storage_bytes(counts);
    const std::uint64_t total_bytes = placement.total_bytes() + storage_bytes + (2 * guard_bytes);
    const Workspace::Block block = workspace_.block("actual", total_bytes);
    device_.fill(block.memory.get(), poison, total_bytes);
    std::byte* const storage = block.memory.get() + placement.total_bytes() + guard_bytes;

    const std::vector<BufferLayout>& layouts = job_.layout.buffers;
    Buffers actual{};
    placement.point(actual, block.memory.get(), checked.shift);
    for (std::size_t i = 0; i < layouts.size(); ++i) {
      if (layouts[i].is_input()) {
        device_.copy(actual.at(i), expected.at(i), placement.bytes(i));
      }
    }
    const std::size_t last = layouts.size() - 1;
    if (checked.in_place) {
      actual.at(last) = actual.at(last - 1);
    }
    runner_.run(actual, counts, storage, storage_bytes);

    // Inputs must be as they were. Past its last run, an output must still be poison, as the reference's is.
    for (std::size_t i = 0; i < layouts.size(); ++i) {
      if ((checked.in_place && i == last - 1) || layouts[i].iterator == IteratorKind::discarded) {
        continue;
      }
      if (!layouts[i].members.empty() && !layouts[i].is_input()) {
        forgive(i, actual.at(i), expected.at(i), layouts[i].elements(counts));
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

std::optional<std::string> find_wrong_output(Workspace& workspace, const Job& job, Thoroughness thoroughness) {
  Check check(workspace, job);
  for (const Cell& input : checked_inputs(job, thoroughness)) {
    check.queue(input, thoroughness);
  }
  return check.first_difference();
}

} // namespace primtune
