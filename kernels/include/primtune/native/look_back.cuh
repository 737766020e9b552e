// Gives each warp the fold of all before it in the grid, in one pass: Merrill and Garland's decoupled look-back.
// A Carry is a plain value, and `Join` folds an earlier and a later one. It must be associative.
#pragma once

#include "any_order.cuh"
#include "fixed_order.cuh"
#include "items.cuh"

// NOLINTBEGIN(modernize-avoid-c-arrays,readability-redundant-typename): NVRTC has no std::array, and users have C++17
namespace primtune::native {

// A block's memory for it.
template <class Policy, class Carry> struct WarpTotals {
  Pieces<Carry> of_warp[Policy::threads / warp_size];
};

template <class Policy, class Carry, class Join, bool = is_exact<Join>> struct OrderFor {
  using type = AnyOrder<Policy, Carry, Join>;
};
template <class Policy, class Carry, class Join> struct OrderFor<Policy, Carry, Join, false> {
  using type = FixedOrder<Policy, Carry, Join>;
};

template <class Policy, class Carry, class Join> class LookBack {
  static constexpr int warps = Policy::threads / warp_size;

public:
  // Only the totals of the first `joined_warps` are joined. In all tiles but the last, that is all of them.
  PRIMTUNE_DEVICE LookBack(WarpTotals<Policy, Carry>& shared, Word* storage, Join join, int warp,
                           int joined_warps = warps)
      : shared_(shared), order_(storage), join_(join), warp_(warp), joined_warps_(joined_warps) {}

  // The whole block calls it, with each warp's total in its last lane. Work that needs no prefix is best done next,
  // while the earlier tiles catch up.
  PRIMTUNE_DEVICE void announce(const Carry& total) {
    if (lane() == warp_size - 1) {
      shared_.of_warp[warp_] = Pieces<Carry>::of(total);
    }
    __syncthreads();
    if (warp_ == 0) {
      through_warp_ = Pieces<Carry>::of(AcrossLanes<Join>::template scan<warps>(
          shared_.of_warp[min(lane(), warps - 1)].value(), join_, joined_warps_));
      wait_for_previous_kernel(); // which clears the states
      if (publishes()) {
        order_.announce(tile(), through_warp_.value());
      }
    }
  }

  // The whole block calls it too. The grid's first warp gets bytes of zero.
  PRIMTUNE_DEVICE Carry before_warp() {
    if (warp_ == 0) {
      Carry through = through_warp_.value();
      Pieces<Carry> first{};
      if (blockIdx.x > 0) {
        const Carry before = order_.before(tile(), through, publishes(), join_);
        if (lane() < joined_warps_) {
          through = join_(before, through);
        }
        if (publishes()) {
          order_.conclude(tile(), through);
        }
        first = Pieces<Carry>::of(before);
      }
      __syncwarp(); // all have read the totals
      if (lane() < warps) {
        // The last warp's total is no warp's prefix, so its lane brings the first warp's.
        shared_.of_warp[(lane() + 1) % warps] = lane() + 1 == warps ? first : Pieces<Carry>::of(through);
      }
    }
    __syncthreads();
    return shared_.of_warp[warp_].value();
  }

private:
  static PRIMTUNE_DEVICE int tile() { return static_cast<int>(blockIdx.x); }

  // This lane has the tile's total. Nothing reads the last tile's, so a grid of one tile needs no storage.
  static PRIMTUNE_DEVICE bool publishes() { return lane() == warps - 1 && blockIdx.x + 1 < gridDim.x; }

  WarpTotals<Policy, Carry>& shared_;
  typename OrderFor<Policy, Carry, Join>::type order_;
  Join join_;
  int warp_;
  int joined_warps_;
  Pieces<Carry> through_warp_{}; // in the first warp, whose lanes stand for the warps
};

} // namespace primtune::native
// NOLINTEND(modernize-avoid-c-arrays,readability-redundant-typename)
