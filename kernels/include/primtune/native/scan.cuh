// Scan. A thread folds its items once for their total, and again from the prefix that the look-back gives it.
#pragma once

#include "look_back.cuh"
#include "staging.cuh"

// NOLINTBEGIN(modernize-avoid-c-arrays,readability-redundant-typename): NVRTC has no std::array, and users have C++17
namespace primtune::native {

// In the place of an exclusive scan's initial value.
struct Inclusive {};

template <class Initial> inline constexpr bool is_inclusive = false;
template <> inline constexpr bool is_inclusive<Inclusive> = true;

// No identity is assumed, so a leading -0.0 or NaN comes out as it went in. `out` may be `in`.
template <class T, class Op, class Initial, class Offset> struct Scan {
  const T* in;
  T* out;
  Initial initial;
  Offset items;

  struct Carry {
    T value;

    static PRIMTUNE_DEVICE Carry join(const Carry& earlier, const Carry& later) {
      return {fold(earlier.value, later.value)};
    }
  };

  template <class Policy> struct Shared {
    Staged<T, Share<Policy, Offset>::capacity> staged[Policy::threads / warp_size];
    typename LookBack<Policy, Carry>::Shared look_back;
  };

  template <class Policy> PRIMTUNE_DEVICE void run(Shared<Policy>& shared, Word* storage) const {
    static_assert(Policy::steps == 1);
    const Share<Policy, Offset> share(items);
    auto& staged = shared.staged[warp()];
    staged.start_load(in + share.begin, share.size);
    wait_for_staging();

    T* own = staged.items() + (lane() * Policy::items);
    const bool is_first = is_first_warp() && lane() == 0;
    T total = total_of<Policy::items>(own);
    T start{};
    if constexpr (!is_inclusive<Initial>) {
      Initial given = initial; // CUB's type converts only when it is not const
      start = is_first ? static_cast<T>(given) : start;
      total = is_first ? fold(start, total) : total;
    }
    const T through = scan_lanes(total, [](const T& earlier, const T& later) { return fold(earlier, later); });
    LookBack<Policy, Carry> look_back(shared.look_back, storage);
    look_back.announce({through});
    const T within_warp = from_lane(through, lane() - 1);
    const T before = look_back.before_warp().value;
    if (is_first_warp()) {
      start = is_first ? start : within_warp;
    } else {
      start = lane() == 0 ? before : fold(before, within_warp);
    }
    rescan<Policy::items>(own, start, is_first);
    staged.store(out + share.begin, share.size);
  }

private:
  static PRIMTUNE_DEVICE T fold(const T& earlier, const T& later) { return static_cast<T>(Op{}(earlier, later)); }

  template <int Items> static PRIMTUNE_DEVICE T total_of(const T* own) {
    T total{};
#pragma unroll
    for (int first = 0; first < Items; first += Chunk<T>::size) {
      const auto chunk = Chunk<T>::at(own + first);
#pragma unroll
      for (int i = 0; i < Chunk<T>::size; ++i) {
        total = first + i == 0 ? chunk.items[i] : fold(total, chunk.items[i]);
      }
    }
    return total;
  }

  template <int Items> static PRIMTUNE_DEVICE void rescan(T* own, T running, bool is_first) {
#pragma unroll
    for (int first = 0; first < Items; first += Chunk<T>::size) {
      auto chunk = Chunk<T>::at(own + first);
#pragma unroll
      for (int i = 0; i < Chunk<T>::size; ++i) {
        const bool has_no_prefix = is_inclusive<Initial> && first + i == 0 && is_first;
        const T through = has_no_prefix ? chunk.items[i] : fold(running, chunk.items[i]);
        chunk.items[i] = is_inclusive<Initial> ? through : running;
        running = through;
      }
      chunk.put(own + first);
    }
  }
};

} // namespace primtune::native
// NOLINTEND(modernize-avoid-c-arrays,readability-redundant-typename)
