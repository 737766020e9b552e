// Where a call's segments begin and end. The buffer holds one more offset than there are segments.
#pragma once

#include "stand_ins.cuh"

namespace primtune {

template <class Offset> using segment_offset_t = detail::if_t<detail::is_same<Offset, offset32>, int, i64>;

// `T` is any of the workload's types. The ends are one place further on.
template <class T, class Offset> struct segment_bounds {
  __host__ __device__ static auto begins(const void* buffer) {
    return static_cast<const segment_offset_t<Offset>*>(buffer);
  }
};

struct widening {
  using reference = i64;
  const int* offsets;

  __device__ i64 at(long place) const { return offsets[place]; }
};

// The stand-ins of a panel share a buffer of 32-bit offsets, so those with wide ones get them from an iterator.
template <class Class, class Work> struct segment_bounds<stand_in<Class, Work>, offset64> {
  __host__ __device__ static auto begins(const void* buffer) {
    return placed<i64, widening>{{static_cast<const int*>(buffer)}};
  }
};

template <class T, class Offset> using bounds_t = decltype(segment_bounds<T, Offset>::begins(nullptr));

} // namespace primtune
