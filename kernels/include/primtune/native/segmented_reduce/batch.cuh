// What a block keeps in shared memory.
#pragma once

#include "folds.cuh"
#include "policy.cuh"

// NOLINTBEGIN(modernize-avoid-c-arrays,readability-redundant-typename): NVRTC has no std::array, and users have C++17
namespace primtune::native::reduction {

PRIMTUNE_DEVICE int warp() { return static_cast<int>(threadIdx.x / warp_size); }

inline constexpr long no_segment = -1;

// What the first warp has found for the block to do next.
struct Task {
  long first;
  unsigned long long length; // 0 if there is nothing
  int part;
  int slot;
  long segment; // its number if the task is the whole of one, and else `no_segment`
};

template <class Shape, class Job> struct Shared {
  typename Job::Segment segments[Shape::batch];
  // By the lane that has a segment's first piece: the lane that owns that segment.
  unsigned char owners[Shape::warps][warp_size];
  // Two, since a warp may write its next before another has read these.
  Pieces<TotalOf<Job>> warp_totals[2][Shape::warps];
  Task task;
};

// A block's segments.
struct Batch {
  long first;
  int count;
};

} // namespace primtune::native::reduction
// NOLINTEND(modernize-avoid-c-arrays,readability-redundant-typename)
