// The kernel that reads the offsets. Each warp takes some segments, sorts the short ones, and lists the others.
#pragma once

#include "counting.cuh"
#include "listing.cuh"
#include "policy.cuh"
#include "warp_sort.cuh"

// NOLINTBEGIN(modernize-avoid-c-arrays, readability-redundant-typename): NVRTC has no std::array; users have C++17
namespace primtune::native::sort {

template <class Policy, class Pairs> class ShortSegments {
  union OfAWarp {
    typename Counting<Pairs>::Shared counting;
    WarpMemory<Pairs, Policy::longest_for_a_warp> network;
  };

public:
  struct Shared {
    OfAWarp warps[short_warps];
  };

  // For the launch bounds: so many blocks leave a lane the registers for its items.
  static constexpr int lane_bytes = Policy::lane_items * Pairs::wider_bytes;
  static constexpr int blocks = lane_bytes <= 64 ? 8 : (lane_bytes <= 128 ? 6 : 4);

  template <class Begins, class Ends>
  static PRIMTUNE_DEVICE void run(Shared& shared, const Call& call, Begins& begins, Ends& ends) {
    OfAWarp& memory = shared.warps[threadIdx.x / warp_size];
    const unsigned warp = (blockIdx.x * short_warps) + (threadIdx.x / warp_size);
    const long segment = (static_cast<long>(warp) * call.segments_per_warp) + lane();
    WideSpan given{};
    if (lane() < call.segments_per_warp && segment < call.segments) {
      const auto begin = static_cast<long>(begins[segment]);
      const auto end = static_cast<long>(ends[segment]);
      given = {begin, end > begin ? end - begin : 0};
    }
    const Span own{static_cast<int>(given.begin), given.fits_a_span() ? static_cast<int>(given.length) : 0};
    const bool is_for_a_warp = own.length <= Policy::longest_for_a_warp;
    if (__ballot_sync(all_lanes, !is_for_a_warp || !given.fits_a_span()) != 0) {
      const bool is_unlisted = hand_on(call, own, !is_for_a_warp) || !given.fits_a_span();
      for_each_lane(is_unlisted, [&](int owner) { sort_unlisted<Pairs>(call, from_lane(given, owner)); });
    }
    const bool is_counted = own.length <= Policy::counted;
    Counting<Pairs>::sort(memory.counting, call, is_counted ? own : Span{});
    for_each_lane(is_for_a_warp && !is_counted, [&](int owner) {
      sort_by_warp<Pairs, Policy::lane_items>(memory.network, call, from_lane(own, owner));
    });
    if (warp == 0) {
      wait_for_previous_kernel(); // so that whatever waits for this kernel has waited for that one
    }
  }

private:
  template <class Work> static PRIMTUNE_DEVICE void for_each_lane(bool has_work, Work work) {
    for (unsigned lanes = __ballot_sync(all_lanes, has_work); lanes != 0; lanes &= lanes - 1) {
      work(__ffs(static_cast<int>(lanes)) - 1);
    }
  }

  // It returns whether the lane's segment found no room in the lists.
  static PRIMTUNE_DEVICE bool hand_on(const Call& call, Span own, bool is_too_long) {
    bool is_unlisted = is_too_long;
    if (call.lists.most_medium != 0) {
      wait_for_previous_kernel(); // it clears the counters
      is_unlisted = list_medium(call.lists, own, is_too_long && own.length <= Policy::tile);
      for_each_lane(own.length > Policy::tile, [&](int owner) {
        const bool is_listed = list_long<Policy::tile, Pairs::key_bytes>(call.lists, from_lane(own, owner));
        is_unlisted |= lane() == owner && !is_listed;
      });
    }
    return is_unlisted;
  }
};

} // namespace primtune::native::sort
// NOLINTEND(modernize-avoid-c-arrays, readability-redundant-typename)
