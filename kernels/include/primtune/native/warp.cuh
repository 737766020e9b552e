// Shuffles and scans of any plain type across a whole warp.
#pragma once

#include "hardware.cuh"

// NOLINTBEGIN(modernize-avoid-c-arrays): NVRTC has no std::array
namespace primtune::native {

inline constexpr int warp_size = 32;
inline constexpr unsigned all_lanes = ~0U;

PRIMTUNE_DEVICE int lane() { return static_cast<int>(threadIdx.x % warp_size); }

template <class T> struct Pieces {
  static constexpr int count = (sizeof(T) + 3) / 4;
  unsigned words[count];

  static PRIMTUNE_DEVICE Pieces of(const T& value) {
    Pieces pieces{};
    memcpy(pieces.words, static_cast<const void*>(__builtin_addressof(value)), sizeof(T));
    return pieces;
  }

  PRIMTUNE_DEVICE T value() const {
    T whole;
    memcpy(static_cast<void*>(__builtin_addressof(whole)), words, sizeof(T));
    return whole;
  }
};

// `source` counts modulo the size of a warp.
template <class T> PRIMTUNE_DEVICE T from_lane(const T& value, int source) {
  auto pieces = Pieces<T>::of(value);
  for (unsigned& word : pieces.words) {
    word = __shfl_sync(all_lanes, word, source);
  }
  return pieces.value();
}

// Inclusive, over the first `lanes`, which are at most `MostLanes`. The others keep their values.
template <int MostLanes = warp_size, class T, class Op>
PRIMTUNE_DEVICE T scan_lanes(T value, Op op, int lanes = MostLanes) {
#pragma unroll
  for (int distance = 1; distance < MostLanes; distance *= 2) {
    const T earlier = native::from_lane(value, lane() - distance);
    if (lane() >= distance && lane() < lanes) {
      value = op(earlier, value);
    }
  }
  return value;
}

template <int MostLanes = warp_size> PRIMTUNE_DEVICE unsigned sum_through_lane(unsigned count) {
  return scan_lanes<MostLanes>(count, [](unsigned earlier, unsigned later) { return earlier + later; });
}

// Of the first `lanes`, of which lane 0 has the latest value. All lanes get it.
template <class T, class Op> PRIMTUNE_DEVICE T fold_lanes(T value, Op op, int lanes) {
#pragma unroll
  for (int distance = 1; distance < warp_size; distance *= 2) {
    if (distance >= lanes) {
      break;
    }
    const T earlier = native::from_lane(value, lane() + distance);
    if (lane() + distance < lanes) {
      value = op(earlier, value);
    }
  }
  return native::from_lane(value, 0);
}

// Those two for the look-back's carries. A join specialises this if it has shorter ways.
template <class Join> struct AcrossLanes {
  template <int MostLanes, class T> static PRIMTUNE_DEVICE T scan(T value, Join join, int lanes) {
    return native::scan_lanes<MostLanes>(value, join, lanes);
  }
  template <class T> static PRIMTUNE_DEVICE T fold(T value, Join join, int lanes) {
    return native::fold_lanes(value, join, lanes);
  }
};

} // namespace primtune::native
// NOLINTEND(modernize-avoid-c-arrays)
