// Takes what is on offer: parts of huge segments, or whole ones. A total is the same whichever block folds it.
#pragma once

#include "block.cuh"

// NOLINTBEGIN(readability-redundant-typename): users have C++17
namespace primtune::native::reduction {

template <class Shape, class Job> class Helping {
  using Length = typename Job::Length;

public:
  // A block that holds a slot takes only its own offer, and then frees the slot. Any other passes `no_slot`.
  PRIMTUNE_DEVICE Helping(Job& job, const Plan& plan, int held)
      : job_(job), plan_(plan), board_(plan.launch), slot_(held) {}

  PRIMTUNE_DEVICE void run(Shared<Shape, Job>& shared, int patience) {
    Block<Shape, Job> block(job_, shared);
    while (true) {
      const Task task = block.decided([&] { return find_task(patience); });
      if (task.length == 0) {
        return;
      }
      const TotalOf<Job> total = block.fold_range(task.first, static_cast<Length>(task.length));
      // Read again, the task takes no registers while the items are folded.
      if (threadIdx.x == 0) {
        finish(shared.task, total);
      }
    }
  }

private:
  [[nodiscard]] PRIMTUNE_DEVICE bool is_owner() const { return blockIdx.x < plan_.batches; }

  PRIMTUNE_DEVICE void finish(const Task& task, const TotalOf<Job>& total) {
    if (task.segment == no_segment) {
      board_.set_total(slot_, task.part, total);
    } else {
      job_.write(task.segment, static_cast<typename Job::Offset>(task.first), total);
    }
  }

  PRIMTUNE_DEVICE Task find_task(int& patience) {
    while (true) {
      if (slot_ = slot_ == no_slot ? board_.join(patience) : slot_; slot_ == no_slot) {
        return {};
      }
      const Task task = lane() == 0 ? take_task() : Task{};
      if (__ballot_sync(all_lanes, task.length != 0) != 0 || is_owner()) {
        return task;
      }
      slot_ = no_slot;
    }
  }

  // When there is none, the block has left the slot.
  PRIMTUNE_DEVICE Task take_task() {
    const long first = board_.first(slot_);
    const auto length = static_cast<Length>(board_.length(slot_));
    const int left = board_.take_part(slot_);
    if (left > 0 && length != whole_segments) {
      return Parts<Length>(length, plan_).task(first, left, slot_);
    }
    if (left > 0) {
      const long number = first + board_.listed(slot_, left - 1);
      const auto segment = job_.segment(number);
      // A task without items would end the block while it is in the slot. Only offsets that change could give one.
      return {place(segment.begin), max(segment.length, Length{1}), 0, slot_, number};
    }
    if (is_owner()) {
      board_.wait_for_helpers(slot_);
      board_.release(slot_);
    } else {
      board_.leave(slot_);
    }
    return {};
  }

  Job& job_;
  const Plan& plan_;
  Board<TotalOf<Job>> board_;
  int slot_; // that the first warp is in
};

} // namespace primtune::native::reduction
// NOLINTEND(readability-redundant-typename)
