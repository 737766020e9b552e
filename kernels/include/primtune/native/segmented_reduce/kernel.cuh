// A segmented reduction in one launch. Only the device knows how long the segments are, so each block finds out
// whether one of its own takes some lanes, a warp, the block, or helpers too.
#pragma once

#include "by_blocks.cuh"
#include "by_warps.cuh"
#include "helping.cuh"

// NOLINTBEGIN(modernize-avoid-c-arrays,readability-redundant-typename): NVRTC has no std::array, and users have C++17
namespace primtune::native::reduction {

// How many looks a helper takes for an offer before it gives up. With few segments it reads their offsets, so that a
// tiny call does not wait. With many, the batches take about as long as its looks do.
template <class Shape, class Job> PRIMTUNE_DEVICE int patience_for(Job& job, const Plan& plan) {
  constexpr int most_to_read = 2048;
  if (plan.segments > most_to_read) {
    return 7;
  }
  bool may_offer = false;
#pragma unroll 4
  for (auto number = static_cast<int>(threadIdx.x); number < static_cast<int>(plan.segments);
       number += Shape::threads) {
    may_offer |= job.segment(number).length >= plan.helped;
  }
  return any_in_block(may_offer) ? 12 : 0;
}

// Whether any of them is too long for a warp.
template <class Shape, class Job>
PRIMTUNE_DEVICE bool load_segments(Job& job, const Plan& plan, Batch batch, Shared<Shape, Job>& shared) {
  const auto thread = static_cast<int>(threadIdx.x);
  bool has_long = false;
  if (thread < batch.count) {
    typename Job::Segment segments[Shape::depth];
#pragma unroll
    for (int i = 0; i < Shape::depth; ++i) {
      // A thread that has no more reads the last again, so that the loads need no branches between them.
      segments[i] = job.segment(batch.first + min(thread + (i * Shape::threads), batch.count - 1));
    }
#pragma unroll
    for (int i = 0; i < Shape::depth; ++i) {
      shared.segments[thread + (i * Shape::threads)] = segments[i];
      has_long |= segments[i].length > plan.warp_limit;
      // One turn of a warp's lanes over tiny segments has too few bytes on their way to keep the memory busy.
      if constexpr (Shape::depth > 1 && ArrayUnder<typename Job::Input>::exists) {
        if (plan.per_warp > warp_size && segments[i].length - 1 < Shape::piece) {
          prefetch_line(ArrayUnder<typename Job::Input>::of(job.in) + place(segments[i].begin));
        }
      }
    }
  }
  return any_in_block(has_long);
}

PRIMTUNE_DEVICE Batch batch_of_block(const Plan& plan) {
  const long first = place(blockIdx.x) * plan.per_block;
  return {first, blockIdx.x + 1 < plan.batches ? plan.per_block : static_cast<int>(plan.segments - first)};
}

template <class Shape, class Job>
PRIMTUNE_DEVICE void run_block(Job& job, const Plan& plan, Shared<Shape, Job>& shared) {
  const bool is_helper = blockIdx.x >= plan.batches;
  int slot = no_slot;
  int patience = 0;
  if (is_helper) {
    patience = reduction::patience_for<Shape>(job, plan);
  } else if (reduction::load_segments(job, plan, batch_of_block(plan), shared)) {
    slot = BlockWork<Shape, Job>(job, plan, shared, batch_of_block(plan)).reduce();
  }
  if (slot != no_slot || patience > 0) {
    Helping<Shape, Job>(job, plan, slot).run(shared, patience);
  }
  if (!is_helper) {
    WarpWork<Shape, Job>(job, plan, shared).reduce(batch_of_block(plan));
  }
}

} // namespace primtune::native::reduction
// NOLINTEND(modernize-avoid-c-arrays,readability-redundant-typename)
