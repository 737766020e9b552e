// The segments that a warp reduces alone. Each lane owns one of 32 neighbours, and writes its total.
#pragma once

#include "batch.cuh"

// NOLINTBEGIN(readability-redundant-typename): users have C++17
namespace primtune::native::reduction {

template <class Shape, class Job> class WarpWork {
  using T = TotalOf<Job>;
  using Segment = typename Job::Segment;

public:
  PRIMTUNE_DEVICE WarpWork(Job& job, const Plan& plan, Shared<Shape, Job>& shared)
      : job_(job), plan_(plan), shared_(shared) {}

  PRIMTUNE_DEVICE void reduce(Batch batch) {
    const int end = min(batch.count, (warp() + 1) * plan_.per_warp);
#pragma unroll 1
    for (int first = warp() * plan_.per_warp; first < end; first += warp_size) {
      const Segment* segments = shared_.segments + first;
      const Segment own = first + lane() < end ? segments[lane()] : Segment{};
      const bool is_mine = first + lane() < end && own.length <= plan_.warp_limit;
      const int length = is_mine ? static_cast<int>(own.length) : 0;
      const T total = fold_segments(segments, place(own.begin), length);
      if (length > 0) {
        job_.write(batch.first + first + lane(), own.begin, total);
      } else if (is_mine) {
        job_.write_empty(batch.first + first + lane());
      }
    }
  }

private:
  static constexpr int longest_short = warp_size * Shape::piece;
  // On segments this short, the instructions for a whole piece would take longer than the memory does.
  static constexpr int tiny = 4;

  // Where lanes would be idle, the pieces are smaller.
  [[nodiscard]] PRIMTUNE_DEVICE int piece_for(int length) const {
    return length <= tiny ? tiny : min(((length - 1) >> plan_.spread_bits) + 1, int{Shape::piece});
  }

  // Each lane gets the total of its own, which has `length` items from `begin`.
  PRIMTUNE_DEVICE T fold_segments(const Segment* segments, long begin, int length) {
    const auto longest = static_cast<int>(max_of_lanes(static_cast<unsigned>(length)));
    if (longest <= tiny) {
      return length > 0 ? reduction::fold_items<tiny, 1>(job_, begin, length) : T{};
    }
    if (longest <= piece_for(longest)) {
      return length > 0 ? reduction::fold_items<Shape::piece, 1>(job_, begin, length) : T{};
    }
    T total = fold_short(segments, length <= longest_short ? length : 0);
    for (unsigned left = __ballot_sync(all_lanes, length > longest_short); left != 0; left &= left - 1) {
      const int owner = __ffs(static_cast<int>(left)) - 1;
      const T whole = fold_longer(segments[owner]);
      total = lane() == owner ? whole : total;
    }
    return total;
  }

  // Segments are cut into pieces of neighbouring items, one to a lane. A round takes as many whole segments as the warp
  // has lanes for, so a total does not depend on its neighbours.
  PRIMTUNE_DEVICE T fold_short(const Segment* segments, int length) {
    T total{};
    const int pieces = (length + piece_for(length) - 1) / piece_for(length);
    const auto most = static_cast<int>(max_of_lanes(static_cast<unsigned>(pieces)));
    int start = static_cast<int>(sum_through_lane(static_cast<unsigned>(pieces))) - pieces;
#pragma unroll 1
    while (true) {
      const bool is_taken = pieces > 0 && start >= 0 && start + pieces <= warp_size;
      const auto used = static_cast<int>(max_of_lanes(is_taken ? static_cast<unsigned>(start + pieces) : 0));
      if (used == 0) {
        return total;
      }
      if (is_taken) {
        shared_.owners[warp()][start] = static_cast<unsigned char>(lane());
      }
      __syncwarp();
      const unsigned starts = sum_of_lanes(is_taken ? 1U << static_cast<unsigned>(start) : 0);
      const T whole = native::from_lane(fold_pieces(segments, starts, used, most), start);
      total = is_taken ? whole : total;
      start -= used;
      __syncwarp();
    }
  }

  // `starts` has a bit for each lane that takes a first piece. Those lanes get their segments' totals.
  PRIMTUNE_DEVICE T fold_pieces(const Segment* segments, unsigned starts, int used, int most) {
    T piece{};
    int lanes = 0;
    if (lane() < used) {
      const auto own = static_cast<unsigned>(lane());
      const int rank = __clz(static_cast<int>(starts << (31U - own)));
      const unsigned later = starts >> own >> 1U;
      lanes = later == 0 ? used - lane() : __ffs(static_cast<int>(later));
      const Segment segment = segments[shared_.owners[warp()][lane() - rank]];
      const auto length = static_cast<int>(segment.length);
      const int size = piece_for(length);
      const int before = rank * size;
      piece = reduction::fold_items<Shape::piece, 1>(job_, place(segment.begin) + before, min(size, length - before));
    }
    return reduction::fold_onwards(job_, piece, lanes, most);
  }

  PRIMTUNE_DEVICE T fold_longer(Segment segment) {
    const T stripe = reduction::fold_stripe<Shape::loads, warp_size>(job_, place(segment.begin),
                                                                     static_cast<unsigned>(segment.length), lane());
    return native::from_lane(reduction::fold_onwards(job_, stripe, warp_size - lane(), warp_size), 0);
  }

  Job& job_;
  const Plan& plan_;
  Shared<Shape, Job>& shared_;
};

} // namespace primtune::native::reduction
// NOLINTEND(readability-redundant-typename)
