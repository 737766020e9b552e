// A segmented reduction in one launch. Only the device knows how long the segments are, so each block finds out
// whether one of its own takes some lanes, a warp, the block, or helpers too.
#pragma once

#include "by_blocks.cuh"
#include "by_warps.cuh"
#include "helping.cuh"

// NOLINTBEGIN(modernize-avoid-c-arrays,readability-redundant-typename): NVRTC has no std::array, and users have C++17
namespace primtune::native::reduction {

// How many looks a helper takes for an offer before it gives up. So that a short call does not wait, it reads a window
// of the offsets, in one round of loads. With very many segments, the batches take about as long as its looks do.
template <class Shape, class Job> PRIMTUNE_DEVICE int patience_for(Job& job, const Plan& plan) {
  constexpr int per_thread = 1024 / Shape::threads;
  constexpr int window = per_thread * Shape::threads;
  constexpr int most_windows = 8;
  // NOLINTNEXTLINE(bugprone-implicit-widening-of-multiplication-result): both are small constants
  if (plan.segments > most_windows * window) {
    return 7;
  }
  const auto segments = static_cast<int>(plan.segments);
  const int windows = ((segments - 1) / window) + 1;
  const int first = (static_cast<int>(blockIdx.x) % windows * window) + static_cast<int>(threadIdx.x);
  bool may_offer = false;
#pragma unroll
  for (int i = 0; i < per_thread; ++i) {
    may_offer |= job.segment(min(first + (i * Shape::threads), segments - 1)).length >= plan.helped;
  }
  if (any_in_block(may_offer)) {
    return 12;
  }
  // The owners in other windows have had about as long to claim a slot.
  return windows > 1 ? 2 : 0;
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
      if constexpr (Shape::depth > 1 && ItemsUnder<typename Job::Input>::exists) {
        if (plan.per_warp > warp_size && segments[i].length - 1 < Shape::piece) {
          native::prefetch_line(ItemsUnder<typename Job::Input>::of(job.in) + place(segments[i].begin));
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

// The shortest way through, for calls with so few segments that the time goes to fetching instructions.
template <class Shape, class Job>
PRIMTUNE_DEVICE void run_on_one_segment(Job& job, const Plan& plan, Shared<Shape, Job>& shared) {
  if (blockIdx.x >= plan.batches) {
    if (const int patience = reduction::patience_for<Shape>(job, plan); patience > 0) {
      Helping<Shape, Job>(job, plan, no_slot).run(shared, patience);
    }
    return;
  }
  const long number = blockIdx.x;
  const auto segment = job.segment(number);
  if (__builtin_expect(segment.length >= plan.huge, 0)) {
    if (threadIdx.x == 0) {
      shared.segments[0] = segment;
    }
    __syncthreads();
    BlockWork<Shape, Job>(job, plan, shared, {number, 1}).reduce_huge_segments();
  } else if (segment.length > 0) {
    const auto total = Block<Shape, Job>(job, shared).fold_range(place(segment.begin), segment.length);
    if (threadIdx.x == 0) {
      job.write(number, segment.begin, total);
    }
  } else if (threadIdx.x == 0) {
    job.write_empty(number);
  }
}

template <class Shape, class Job>
PRIMTUNE_DEVICE void run_on_a_batch(Job& job, const Plan& plan, Shared<Shape, Job>& shared) {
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

template <class Shape, class Job>
PRIMTUNE_DEVICE void run_block(Job& job, const Plan& plan, Shared<Shape, Job>& shared) {
  if constexpr (Shape::depth == 0) {
    reduction::run_on_one_segment(job, plan, shared);
  } else {
    reduction::run_on_a_batch(job, plan, shared);
  }
}

} // namespace primtune::native::reduction
// NOLINTEND(modernize-avoid-c-arrays,readability-redundant-typename)
