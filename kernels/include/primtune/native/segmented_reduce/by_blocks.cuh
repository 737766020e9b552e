// A batch's segments that are too long for a warp. Its block offers the parts of a huge one to the helpers, and the
// others whole if it has too many.
#pragma once

#include "block.cuh"

// NOLINTBEGIN(readability-redundant-typename): users have C++17
namespace primtune::native::reduction {

template <class Shape, class Job> class BlockWork {
  using T = TotalOf<Job>;
  using Length = typename Job::Length;
  using Segment = typename Job::Segment;

public:
  PRIMTUNE_DEVICE BlockWork(Job& job, const Plan& plan, Shared<Shape, Job>& shared, Batch batch)
      : job_(job), plan_(plan), shared_(shared), batch_(batch), block_(job, shared), board_(plan.launch) {}

  // It returns the slot in which some are still on offer, if any. The block must then help until none is left.
  PRIMTUNE_DEVICE int reduce() {
    // The huge segments come first, since helpers do not wait long for an offer.
    reduce_huge_segments();
    reduce_long_segments();
    return slot_;
  }

  PRIMTUNE_DEVICE void reduce_huge_segments() {
    for_each_segment(plan_.huge, ~Length{0}, [&](int which) {
      write(which, fold_huge(shared_.segments[which]));
      return true;
    });
    if (slot_ != no_slot && threadIdx.x == 0) {
      board_.release(slot_);
    }
    slot_ = no_slot;
  }

private:
  // Of the lane's segment among 32.
  [[nodiscard]] PRIMTUNE_DEVICE Length length_from(int first) const {
    return first + lane() < batch_.count ? shared_.segments[first + lane()].length : 0;
  }

  // While `goes_on` does.
  template <class Work> PRIMTUNE_DEVICE void for_each_segment(Length shortest, Length longest, Work goes_on) {
#pragma unroll 1
    for (int first = 0; first < batch_.count; first += warp_size) {
      const Length length = length_from(first);
      for (unsigned left = __ballot_sync(all_lanes, length >= shortest && length <= longest); left != 0;
           left &= left - 1) {
        if (!goes_on(first + __ffs(static_cast<int>(left)) - 1)) {
          return;
        }
      }
    }
  }

  PRIMTUNE_DEVICE void write(int which, const T& total) {
    if (threadIdx.x == 0) {
      job_.write(batch_.first + which, shared_.segments[which].begin, total);
    }
  }

  // It is 0 unless the segment takes one block.
  [[nodiscard]] PRIMTUNE_DEVICE unsigned weight_of(Length length) const {
    return length > plan_.warp_limit && length < plan_.huge ? static_cast<unsigned>(2 * length >> plan_.part_bits) + 1
                                                            : 0;
  }

  // Where segments are in order of their length, as a graph's vertices often are, a few batches have most of the work.
  PRIMTUNE_DEVICE void reduce_long_segments() {
    unsigned waiting = 0;
#pragma unroll 1
    for (int first = 0; first < batch_.count; first += warp_size) {
      waiting += weight_of(length_from(first));
    }
    waiting = sum_of_lanes(waiting);
    bool has_tried = false;
    for_each_segment(plan_.warp_limit + 1, plan_.huge - 1, [&](int which) {
      const Segment segment = shared_.segments[which];
      waiting -= weight_of(segment.length);
      if (waiting >= weight_to_share && plan_.helpers > 0) {
        slot_ = block_.decided([&] { return offer_from(which, waiting, has_tried); }).slot;
        has_tried = true;
      }
      if (slot_ != no_slot) {
        __syncthreads(); // before the block's next decision
        return false;
      }
      write(which, block_.fold_range(place(segment.begin), segment.length));
      return true;
    });
  }

  PRIMTUNE_DEVICE Task offer_from(int which, unsigned weight, bool has_tried) {
    Task task{};
    if (task.slot = board_.claim(static_cast<int>(weight / 2), has_tried); task.slot == no_slot) {
      return task;
    }
    fence(); // the slot's last holder has read all that it will
    int listed = 0;
#pragma unroll 1
    for (int first = which; first < batch_.count; first += warp_size) {
      const bool is_listed = weight_of(length_from(first)) != 0;
      const unsigned lanes = __ballot_sync(all_lanes, is_listed);
      if (is_listed) {
        board_.list(task.slot, listed + __popc(lanes >> static_cast<unsigned>(lane())) - 1, first + lane());
      }
      listed += __popc(lanes);
    }
    __syncwarp();
    if (lane() == 0) {
      board_.offer(task.slot, batch_.first, whole_segments, listed);
    }
    return task;
  }

  // The owner's next part. It has folded `alone` of them itself, and offers the rest as soon as it has a slot.
  PRIMTUNE_DEVICE Task next_part(const Segment& segment, int alone, bool is_offered) {
    const Parts<Length> parts(segment.length, plan_);
    int left = parts.count() - alone;
    if (slot_ == no_slot && left > 1) {
      slot_ = board_.claim(left, alone > 0);
    }
    if (slot_ != no_slot && lane() == 0) {
      if (!is_offered) {
        board_.offer(slot_, place(segment.begin), segment.length, left);
      }
      if (left = board_.take_part(slot_); left <= 0) {
        board_.wait_for_helpers(slot_);
      }
    }
    return parts.task(place(segment.begin), left, slot_);
  }

  // Each thread folds the totals of the parts that are a block's width apart, in their order.
  PRIMTUNE_DEVICE T fold_huge(const Segment& segment) {
    T own{};
    const auto add_part = [&](int part, const T& total) {
      own = part < Shape::threads ? total : job_.fold(own, total);
    };
    const auto thread = static_cast<int>(threadIdx.x);
    int alone = 0;
    for (bool is_offered = false;; is_offered = slot_ != no_slot) {
      const Task task = block_.decided([&] { return next_part(segment, alone, is_offered); });
      slot_ = task.slot;
      if (task.length == 0) {
        break;
      }
      const T total = block_.fold_range(task.first, static_cast<Length>(task.length));
      if (slot_ != no_slot && thread == 0) {
        board_.set_total(slot_, task.part, total);
      } else if (slot_ == no_slot && alone++ % Shape::threads == thread) {
        add_part(task.part, total);
      }
    }
    const int parts = Parts<Length>(segment.length, plan_).count();
#pragma unroll 1
    for (int part = thread; part < parts; part += Shape::threads) {
      if (part >= alone) {
        add_part(part, board_.total(slot_, part));
      }
    }
    return block_.fold_threads(own, min(parts, int{Shape::threads}));
  }

  Job& job_;
  const Plan& plan_;
  Shared<Shape, Job>& shared_;
  Batch batch_;
  Block<Shape, Job> block_;
  Board<T> board_;
  int slot_ = no_slot; // that the block holds
};

} // namespace primtune::native::reduction
// NOLINTEND(readability-redundant-typename)
